from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from tactful.cli import corpus, options


def command(
    sources: corpus.Corpora,
    out: Annotated[Path, Option(metavar="FILE.json", help="Where to write the statistics.")],
    role: Annotated[
        str | None, Option(metavar="NAME", help="Whose turns. [default: the supporter's or explainer's]")
    ] = None,
    min_words: Annotated[int, Option(min=0, metavar="L", help="Only turns of more words than this.")] = 0,
    count: Annotated[int, Option(min=2, metavar="N", help="How many turns, drawn at random.")] = 200,
    metrics: Annotated[
        str | None, Option(metavar="NAME,...", help="Names or FILE.py:NAME. [default: fed,ixquisite]")
    ] = None,
    format: corpus.Format = None,
    columns: corpus.Columns = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Fit each metric's mean and spread on a corpus, for refining to aim at. --model is FED's scorer."""
    [read] = corpus.read_both(sources, None, format, columns)

    from tactful.cli.sections import overridden
    from tactful.config import load_settings
    from tactful.eval.quality.critic import USUAL_METRICS
    from tactful.eval.quality.suite import Suite
    from tactful.eval.tables import Table, print_tables
    from tactful.models import open_model
    from tactful.sync import once, wait
    from tactful.training.reference import check_target, fit_reference, sample_turns

    settings = load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    refining = overridden(settings, refining={"metrics": metrics}).refining
    scorer = settings.model if model or base_url else settings.model_for("scorer")
    wanted = refining.metrics or USUAL_METRICS["explanation"]
    suite = Suite(wanted, once(partial(open_model, scorer)), refining.fed)
    check_target(out)
    turns = sample_turns(read.dialogues, role, min_words, count, settings.seed)
    reference = wait(fit_reference(turns, suite, read.name, settings.concurrency))
    reference.write(out)
    if as_json:
        print(reference.model_dump_json())
    else:
        rows = [(name, each.mean, each.sd) for name, each in reference.measures.items()]
        note = f"Saved in {out}. Give it to --reference, or as refining.reference in a settings file."
        print_tables(
            [Table(f"{reference.turns:,} turns of {reference.corpus}", ["Measure", "Mean", "SD"], rows, note)]
        )
