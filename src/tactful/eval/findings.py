"""What a metric group found, kept once for the JSON, the terminal and the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from tactful.eval.intervals import mean
from tactful.eval.metric import Better, Metric, score, utterances
from tactful.eval.study import Study, Ticker
from tactful.eval.tables import Cell, Table, shown


class Chart(NamedTuple):
    caption: str
    draw: Callable[[Any], None]
    """It is given a matplotlib Figure, and only when a page is written."""
    size: tuple[float, float] = (10, 3.4)


class Row(NamedTuple):
    label: str
    cells: list[str]
    better: str
    headline: bool


@dataclass
class Findings:
    """A group fills this in. A `key` is a dotted path in the JSON, or a tuple where a part may hold a dot."""

    title: str
    names: Sequence[str]
    """Of the corpora."""
    rows: list[Row] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    """Shown after the rows."""
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed: bool = False
    """Whether the group got no usable result, which makes the command exit 1."""
    values: tuple[dict[str, Any], dict[str, Any]] = field(default_factory=lambda: ({}, {}))
    """The JSON for the corpus and for the reference."""

    def keep(self, key: str | tuple[str, ...], values: Sequence[Any]) -> None:
        """JSON alone: a value for each corpus, or one that compares the corpus with the reference."""
        *parents, last = key.split(".") if isinstance(key, str) else key
        for tree, value in zip(self.values, values, strict=False):
            for parent in parents:
                tree = tree.setdefault(parent, {})
            tree[last] = to_jsonable_python(value)

    def add(
        self,
        key: str | tuple[str, ...] | None,
        label: str,
        values: Sequence[Cell],
        better: Better | None = None,
        spec: str | None = None,
        headline: bool = False,
    ) -> None:
        """A row of the group's table, also kept under `key`."""
        if key:
            self.keep(key, values)
        if any(value is not None for value in values):
            cells = [shown(value, spec) for value in values] + [""] * (len(self.names) - len(values))
            self.rows.append(Row(label, cells, better or "", headline))

    async def add_metrics(self, study: Study, metrics: Sequence[Metric], count: int | None = None) -> None:
        """A row for each metric: its mean over the lead speaker's turns in `count` dialogues, or in all."""
        scored = []
        for corpus in study.corpora:
            dialogues, tick = corpus.sample(count, study.seed), Ticker(f"Scoring {corpus.name}")
            values = []
            owners: list[int] = []
            for at, dialogue in enumerate(dialogues):
                values += await score(metrics, utterances(dialogue, corpus.speaker))
                owners += [at] * (len(values) - len(owners))
                tick(at + 1, len(dialogues))
            scored.append((values, owners))
        for metric in metrics:
            means = [mean([each[metric.name] for each in rows], by, study.seed) for rows, by in scored]
            self.add((metric.name,), metric.name.replace("_", " ").capitalize(), means, metric.better)

    def all_tables(self) -> list[Table]:
        return [rows_table(self.title, self.names, self.rows, " ".join(self.notes)), *self.tables]


def rows_table(title: str, names: Sequence[str], rows: Sequence[Row], note: str = "") -> Table:
    better = any(row.better for row in rows)
    cells = [[row.label, *row.cells, *[row.better] * better] for row in rows]
    return Table(title, ["Measure", *names, *["Better"] * better], cells, note)
