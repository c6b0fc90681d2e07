from typing import Annotated, Any

from typer import Option

from tactful.cli import corpus, options, thanos_options


def command(
    sources: corpus.Corpora,
    model: options.Model = None,
    against: Annotated[
        str | None, Option(metavar="ID|FOLDER", help="A second model for the same prompts, such as the base.")
    ] = None,
    hints: Annotated[int, Option(min=0, metavar="K", help="Offer only K skills, one of them right.")] = 0,
    count: thanos_options.Count = 200,
    checklist: Annotated[bool, Option(help="Have the judge check annotated turns' explanations.")] = True,
    judge: thanos_options.Judge = None,
    min_quality: thanos_options.MinQuality = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Score a model's explanation and skill for the next turn."""
    from dataclasses import replace

    from pydantic_core import to_json

    from tactful.assemble import Assembly
    from tactful.benchmarks.thanos import skills
    from tactful.benchmarks.thanos.checklist import Checklist
    from tactful.benchmarks.thanos.setup import drawn, planning_mind
    from tactful.config import load_settings
    from tactful.eval.tables import print_tables
    from tactful.policies.thanos.mind import Habits
    from tactful.sync import wait
    from tactful.training.casting import cast

    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    if not judge and "judge" not in settings.roles:  # an adapter is no judge, but its base may be
        judge = None if settings.model.base_url else Habits.of(settings.model.name).recipe.get("model")
    assembly = Assembly(cast(settings, planner=model, judge=judge))
    targets = skills.labelled(corpus.read(sources, format, columns))

    async def measure() -> dict[str, Any]:
        mind = await planning_mind(assembly)
        listed = skills.skill_list(mind.habits, targets)
        bench = skills.SkillBench(targets, listed, hints, None, settings.seed, settings.concurrency)
        bench = replace(bench, targets=await drawn(assembly, targets, count, min_quality))
        if checklist and targets[0].explanation:
            checker = Checklist(
                await assembly.model("judge"), assembly.prompts, settings.writing.history_tokens
            )
            bench = replace(bench, checklist=checker)
        other = against and await Assembly(cast(assembly.settings, planner=against)).model("planner")
        result = await bench.run(mind, replace(mind, model=other) if other else None)
        return result | {"judge": assembly.opened["judge"].name if "judge" in assembly.opened else None}

    result = wait(measure())
    if as_json:
        print(to_json(result).decode())
    else:
        print_tables(skills.tables(result))
