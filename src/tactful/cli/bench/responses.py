from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from tactful.cli import corpus, options, thanos_options


def command(
    sources: corpus.Corpora,
    model: options.Model = None,
    planner: Annotated[
        str | None,
        Option(metavar="thanos[:ID]|DIR", help="The model that plans. [default: thanos, on --model]"),
    ] = None,
    skill: Annotated[
        str | None, Option(metavar="NAME", help="Force this skill, in place of a planner.")
    ] = None,
    count: thanos_options.Count = 50,
    speaker: thanos_options.Speaker = None,
    pairwise: Annotated[bool, Option(help="Have the judge compare each pair of replies.")] = True,
    judge: thanos_options.Judge = None,
    min_quality: thanos_options.MinQuality = None,
    empathy: Annotated[
        Path | None, Option(metavar="FOLDER", help="EPITOME's three tables, to measure IP, EX and ER.")
    ] = None,
    classifier: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A trained classifier, as of emotion or safety. Repeatable."),
    ] = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Compare a model's replies with and without a Thanos plan."""
    from pydantic_core import to_json

    from tactful.assemble import Assembly
    from tactful.benchmarks.thanos import responses
    from tactful.benchmarks.thanos.setup import drawn, planning_mind
    from tactful.config import load_settings
    from tactful.errors import InputError
    from tactful.eval.judges import PairwiseJudge
    from tactful.eval.rubric import load_rubric
    from tactful.eval.tables import print_tables
    from tactful.models.card import read_card
    from tactful.models.classifier import Classifier
    from tactful.policies.thanos.skills import known_skill
    from tactful.sync import wait
    from tactful.training.casting import cast
    from tactful.training.targets import cut

    if skill and planner:
        raise InputError("Give --skill or --planner, not both.")
    source = None if planner in (None, "thanos") else str(planner).removeprefix("thanos:")
    if source and source == planner:
        read_card(source, "thanos")
    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    assembly = Assembly(cast(settings, planner=source, judge=judge))
    targets = cut(corpus.read(sources, format, columns), speaker)
    forced = skill and known_skill(skill, {target.skill for target in targets})
    loaded = [Classifier.load(folder) for folder in classifier or []]
    classifiers = {each.name: each for each in loaded}
    if len(classifiers) < len(loaded):
        raise InputError("Two --classifier folders have the same name. Rename one.")
    if empathy:
        from tactful.benchmarks.thanos.empathy import empathy_classifiers

        classifiers = empathy_classifiers(empathy) | classifiers

    async def measure() -> dict[str, Any]:
        prompts, rubric = assembly.prompts, load_rubric("conversation")
        bench = responses.ResponseBench(
            await assembly.model("supporter"),
            forced or await planning_mind(assembly),
            PairwiseJudge(await assembly.model("judge"), prompts, rubric) if pairwise else None,
            prompts,
            settings,
            classifiers,
        )
        return await bench.run(await drawn(assembly, targets, count, min_quality))

    result = wait(measure())
    if as_json:
        print(to_json(result).decode())
    else:
        print_tables(responses.tables(result))
    if result["failed"]:
        raise Exit(1)
