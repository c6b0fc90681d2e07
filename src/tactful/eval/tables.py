"""Tables of figures, the same for the terminal and for a page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box, table
from rich.console import Console
from rich.text import Text

from tactful.eval.intervals import Estimate

Cell = Estimate | float | str | None

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """A number is shown by `shown`. Call that yourself for a percentage or other digits."""
    note: str = ""


def shown(cell: Cell, spec: str | None = None) -> str:
    """A cell as text: `0.86 [0.84, 0.88]`, or a dash if missing. `spec` is a format such as `.1%`."""
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell
    if not isinstance(cell, Estimate):
        return format(cell, spec or ("," if isinstance(cell, int) else _digits(cell)))
    spec = spec or _digits(cell.value)
    # When every dialogue gives the same value, resampling says nothing about the uncertainty.
    interval = "" if cell.low == cell.high else f" [{cell.low:{spec}}, {cell.high:{spec}}]"
    return f"{cell.value:{spec}}{interval}"


def _digits(value: float) -> str:
    return ",.1f" if abs(value) >= 10 else ".2f" if abs(value) >= 1 else ".3f"


def print_tables(tables: Iterable[Table]) -> None:
    """To standard output. Cells are text: neither markup nor terminal codes in them have an effect."""

    def plain(cell: Cell, style: str = "") -> Text:
        return Text(_CONTROL.sub(" ", shown(cell)), style)

    console = Console()
    if not console.is_terminal:
        console.width = 120
    for each in tables:
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in each.columns:
            grid.add_column(plain(name), overflow="fold")
        for row in each.rows:
            grid.add_row(*map(plain, row))
        console.print(plain(each.title, "bold"))
        if each.rows:
            console.print(grid)
        if each.note:
            console.print(plain(each.note, "dim"))
        console.print()
