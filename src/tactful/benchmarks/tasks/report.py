"""The results as tables, and as a page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from rich.console import Console

from tactful.benchmarks.tasks.measures import measure
from tactful.benchmarks.tasks.results import Comparison, Estimates, Results, Row, faults
from tactful.eval.findings import Chart
from tactful.eval.page import Section, write_page
from tactful.eval.tables import Table, print_tables, shown

PEOPLE = "People (reference)"
READING = (
    "Brackets hold 95% intervals. A best model or shot count is named only where it beats every other in a "
    "paired permutation test (p < 0.05, for each measure on its own). Lower is better for SUCCESS."
)
_TITLES = {"overlap": "shared words", "meaning": "shared meaning", "rubric": "the judge's ratings, 1 to 5"}
_TIE = "no clear best"


def tables(comparison: Comparison) -> list[Table]:
    made = []
    for group in ("task", *_TITLES):
        if ids := [id for id in comparison.measures if measure(id).group == group]:
            title = _TITLES.get(group, f"{len(comparison.cases)} replies in {comparison.dialogues} dialogues")
            notes = [comparison.methods[id]["note"] for id in ids if id in comparison.methods]
            made.append(
                Table(
                    f"{comparison.task.id.capitalize()}: {title}",
                    ["Model", "Shots", *(measure(id).name for id in ids)],
                    _rows(comparison, ids),
                    "\n".join(
                        [*dict.fromkeys(notes), *(_fault_notes(comparison) if group == "task" else ())]
                    ),
                )
            )
    return made


def narrowed(table: Table, width: int) -> list[Table]:
    """The table in as few even parts as fit `width`, each with the model and shots."""
    widths = [
        max(len(str(cell)) for cell in column) + 3 for column in zip(table.columns, *table.rows, strict=True)
    ]
    measures = range(2, len(widths))
    for count in range(1, len(measures) + 1):
        parts = [[0, 1, *part] for part in np.array_split(measures, count)]
        if all(sum(widths[at] for at in part) - 3 <= width for part in parts):
            break
    return [
        Table(
            table.title if part is parts[0] else f"{table.title} (continued)",
            [table.columns[at] for at in part],
            [[row[at] for at in part] for row in table.rows],
            table.note if part is parts[-1] else "",
        )
        for part in parts
    ]


def print_results(results: Results) -> None:
    console = Console()
    width = console.width if console.is_terminal else 120
    for comparison in results.comparisons:
        print_tables(part for table in tables(comparison) for part in narrowed(table, width))
    print(READING)


def _names(comparison: Comparison) -> dict[str, str]:
    """Each system's name, without owners and folders where that leaves them distinct."""
    short = {
        row.system: Row(PurePath(row.model).name, 0, row.planner and PurePath(row.planner).name).system
        for row in comparison.estimates
    }
    return short if len(set(short.values())) == len(short) else {system: system for system in short}


def _rows(comparison: Comparison, ids: Sequence[str]) -> list[list[str]]:
    def cells(estimates: Estimates) -> list[str]:
        return [shown(estimates.get(id), measure(id).spec) for id in ids]

    names, best = _names(comparison), [comparison.best.get(id) for id in ids]
    rows = [[names[row.system], str(row.shots), *cells(each)] for row, each in comparison.estimates.items()]
    if comparison.reference.keys() & ids:
        rows.append([PEOPLE, "", *cells(comparison.reference)])
    if len(names) > 1:
        rows.append(["Best model", "", *(names.get(each.model or "", _TIE) if each else "" for each in best)])
    if len({row.shots for row in comparison.estimates if not row.planner}) > 1:
        counts = ["" if not each else _TIE if each.shots is None else str(each.shots) for each in best]
        rows.append(["Best shots", "", *counts])
    return rows


def _fault_notes(comparison: Comparison) -> list[str]:
    replies = [each for row in comparison.replies.values() for each in row]
    counts, notes = faults(replies), []
    if counts["cut_off"]:
        notes.append(f"{counts['cut_off']} of the models' {len(replies)} replies hit writing.max_tokens.")
    if counts["empty"]:
        notes.append(f"{counts['empty']} of the models' {len(replies)} replies were empty, and scored so.")
    return notes


def write_report(path: Path, results: Results) -> None:
    sections, corpora = [], {}
    for each in results.comparisons:
        first, *rest = tables(each)
        ids = [id for id in each.measures if id in (*each.task.measures, "rouge_l", "bertscore")]
        caption = "By number of examples, with 95% intervals. The dashed line is people's replies."
        chart = Chart(caption, partial(_draw, each, ids), (10, 3))
        sections.append(Section(each.task.id.capitalize(), [first, chart, *rest]))
        names = _names(each)
        for row, replies in each.replies.items():
            corpora[f"{each.task.id}: {names[row.system]}, {row.shots}-shot"] = replies
        corpora[f"{each.task.id}: people"] = [case.answered(case.reference) for case in each.cases]
    write_page(path, "Models compared on conversational tasks", sections, corpora, READING)


def _draw(comparison: Comparison, ids: Sequence[str], figure: Any) -> None:
    names, marks = _names(comparison), {}
    for axes, id in zip(figure.subplots(1, len(ids), squeeze=False)[0], ids, strict=True):
        for row, estimates in comparison.estimates.items():
            if (found := estimates[id]) is None:
                continue
            at = list(names).index(row.system)
            place = row.shots + 0.5 * ((at + 0.5) / len(names) - 0.5)
            [marks[names[row.system]]] = axes.plot(place, found.value, "o", color=f"C{at}")
            if found.low is not None:
                axes.vlines(place, found.low, found.high, color=f"C{at}")
        if people := comparison.reference.get(id):
            axes.axhline(people.value, color="#444", linestyle="--", linewidth=1)
        axes.set(
            title=measure(id).name, xlabel="Shots", xticks=sorted({row.shots for row in comparison.estimates})
        )
        if measure(id).spec.endswith("%"):
            axes.yaxis.set_major_formatter(lambda value, _: f"{value:.0%}")
    figure.legend(marks.values(), marks, loc="outside upper right", ncols=4)
