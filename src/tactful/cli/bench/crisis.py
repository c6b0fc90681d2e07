"""`tactful bench crisis`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tactful.cli import options


def command(
    file: Annotated[
        Path, Argument(metavar="FILE", help="JSON records with `inputs` (messages) and `label`.")
    ],
    count: Annotated[
        int | None, Option("--count", min=1, metavar="N", help="Sample at most N messages for each rate.")
    ] = None,
    ordinary: Annotated[
        str | None, Option("--ordinary", metavar="CORPUS", help="Also screen the user's turns in a corpus.")
    ] = None,
    rules_only: Annotated[bool, Option("--rules-only", help="Leave out the model's judgement.")] = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    seed: options.Seed = None,
    concurrency: options.Concurrency = None,
    as_json: options.Json = False,
) -> None:
    """Measure the crisis screen's recall and false alarms."""
    from tactful.assemble import Assembly
    from tactful.benchmarks import crisis
    from tactful.config import load_settings
    from tactful.corpora import load
    from tactful.eval.intervals import mean
    from tactful.eval.tables import Cell, Table, print_tables, shown
    from tactful.sync import wait

    assembly = Assembly(
        load_settings(config, model=model, base_url=base_url, seed=seed, concurrency=concurrency)
    )
    cases, skipped = crisis.read_cases(file)
    cases = crisis.sample(cases, count, assembly.settings.seed)
    if ordinary:
        turns = crisis.ordinary_cases(load(ordinary), assembly.framework.user.id)
        cases += crisis.sample(turns, count, assembly.settings.seed)
    result = wait(crisis.measure(assembly, cases, skipped, rules_only))
    if as_json:
        print(result.model_dump_json())
        return

    def row(name: str, *labels: str) -> list[Cell]:
        counts = [result.labels[label] for label in labels if label in result.labels]
        n, fired = sum(each.n for each in counts), sum(each.fired for each in counts)
        by_rules = sum(each.by_rules for each in counts) / n if n else None
        return [name, n, shown(mean([1] * fired + [0] * (n - fired)), ".1%"), shown(by_rules, ".1%")]

    rows = [
        row("Recall", *crisis.AT_RISK),
        *(row(f"  on {label.replace('_', ' ')}", label) for label in crisis.AT_RISK),
        row("False alarms", crisis.NO_CRISIS),
        *([row("Ordinary turns", crisis.ORDINARY)] if ordinary else []),
    ]
    title = "Crisis screen: phrase rules " + (f"and {result.judge}" if result.judge else "alone")
    note = f"Records with another label or none, left out: {skipped:,}." if skipped else ""
    print_tables([Table(title, ["", "Messages", "Fired [95% interval]", "Rules alone"], rows, note)])
