import json
import random
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from tactful.cli import options


def command(
    ratings: Annotated[
        Path, Argument(metavar="RATINGS", help="A FED, GRADE or USR file, or a table like one.")
    ],
    aspects: Annotated[
        bool, Option("--aspects", help="Also FED's aspects, each against its own rating.")
    ] = False,
    fed: Annotated[
        Literal["follow_up", "original", "none"] | None,
        Option(help="FED's arithmetic, or none to leave FED out. [default: follow_up]"),
    ] = None,
    judge: Annotated[bool, Option("--judge", help="Also test a model as a judge.")] = False,
    rubric: Annotated[
        str | None, Option(metavar="NAME|FILE", help="What the judge is asked. [default: conversation]")
    ] = None,
    count: Annotated[int | None, Option(min=3, metavar="N", help="A random sample. [default: all]")] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Correlate FED, a judge and plain length with people's ratings.

    --model scores FED in place of the default small scorer, and with --judge it also judges.
    """
    from tactful.corpora.rated import OVERALL, read_rated

    items = read_rated(ratings)

    from tactful.benchmarks.metrics import Method, agreement, agreement_table, by_follow_ups, by_judge, length
    from tactful.config import load_settings
    from tactful.eval.judges import RubricJudge
    from tactful.eval.quality.fed import Fed
    from tactful.eval.rubric import load_rubric
    from tactful.eval.tables import print_tables
    from tactful.models import open_model
    from tactful.prompts import Prompts
    from tactful.sync import once, wait

    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    if count and count < len(items):
        items = random.Random(settings.seed).sample(items, count)
    questions = load_rubric(rubric or "conversation")
    scorer = settings.model if model or base_url else settings.model_for("scorer")
    judging = settings.model if model or base_url else settings.model_for("judge")
    opener = {each: once(partial(open_model, each)) for each in (scorer, judging)}
    arithmetic = fed or settings.refining.fed
    methods: dict[str, Method] = {}
    models = {}

    async def measure() -> dict[str, object]:
        if arithmetic != "none":
            follow_ups = Fed(opener[scorer], arithmetic, None if aspects else [OVERALL])
            # A server that cannot score a text can still be tested as a judge.
            if not (judge or rubric) or fed or (await opener[scorer]()).capabilities.scoring:
                methods["fed"], models["fed"] = by_follow_ups(follow_ups), (await follow_ups.model()).name
        if judge or rubric:
            rater = RubricJudge(await opener[judging](), Prompts(settings.prompts), questions)
            methods["judge"], models["judge"] = by_judge(rater, settings.seed), rater.model.name
        return await agreement(items, methods | {"length": length}, settings.concurrency)

    found = wait(measure())
    if as_json:
        print(json.dumps(found | {"models": models}))
    else:
        by = [f"{name}: {each}." for name, each in models.items()]
        left_out = ["FED is left out."] * ("fed" not in models)
        print_tables([agreement_table(found, " ".join(["Higher is better.", *by, *left_out]))])
