"""CSV, TSV, Excel and Parquet files as records, wherever the header is and whatever the separator."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from tactful.corpora.files import Located, check_size, key
from tactful.errors import InputError
from tactful.extras import needs

HEADER_ROWS = 30
"""The header is looked for in this many rows, empty ones aside."""
SUFFIXES = (".csv", ".tsv")
SEPARATORS = ",\t;|"

Row = tuple[int, list[str]]
Fit = Callable[[list[str]], int]
"""How much a row looks like the header; 0 for not at all."""

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")


def guard(cell: str) -> str:
    """A cell that a spreadsheet shows as text, never runs as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def binary_kind(path: Path) -> str | None:
    """`xlsx` or `parquet`, by the file's first bytes."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return None
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or encrypted Office file. Save it as .xlsx, with no password.")
    return {b"PK\3\4": "xlsx", b"PAR1": "parquet"}.get(start)


def text_rows(text: str, path: Path, separator: str, strict: bool = True) -> Iterator[Row]:
    """Each row that is not empty, with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, [unguard(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a cell starts with a quote that does not close at its end. "
            "Put the whole cell in quotes and double the quotes inside it."
        ) from None


def top_rows(text: str, path: Path, separator: str) -> list[Row]:
    """The rows in which a header is looked for."""
    return list(islice(text_rows(text[:1_000_000], path, separator, strict=False), HEADER_ROWS))


def find_separator(text: str, path: Path, fit: Fit) -> str:
    """The separator that gives the best header or, with no header, the most even rows."""

    def merit(separator: str) -> tuple[int, int]:
        top = [cells for _, cells in top_rows(text, path, separator)]
        best = max(top, key=fit, default=[])
        widths = sorted(len(cells) for cells in top) or [0]
        return fit(best), len(best) if fit(best) else widths[len(widths) // 4]

    return max(SEPARATORS, key=merit)


def sheet_rows(path: Path, fit: Fit) -> list[Row]:
    """The rows of the one sheet in a workbook that has the header."""
    with needs("eval", f"Reading {path.name}"):
        import openpyxl
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(part.file_size for part in archive.infolist()))
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: list(_cells(sheet)) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError(f"{path} is not an Excel workbook that can be read ({error}).") from error
    fitting = [name for name, rows in sheets.items() if any(fit(cells) for _, cells in rows[:HEADER_ROWS])]
    if len(fitting) > 1:
        raise InputError(
            f"{path} has data on several sheets ({', '.join(fitting)}). Save each as its own file."
        )
    return sheets[fitting[0]] if fitting else max(sheets.values(), key=len, default=[])


def _cells(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers record a wrong size
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else str(value) for value in values]
        if any(cell.strip() for cell in cells):
            yield line, cells


def parquet_records(path: Path) -> list[Located]:
    with needs("eval", f"Reading {path.name}"):
        import pyarrow
        import pyarrow.parquet
    try:
        file = pyarrow.parquet.ParquetFile(path)
        check_size(path, sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))
        rows = to_jsonable_python(file.read().to_pylist(), inf_nan_mode="null", bytes_mode="base64")
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a Parquet file that can be read ({error}).") from error
    return [Located(f"{path}, row {number}", row) for number, row in enumerate(rows, 1)]


def header_index(rows: Sequence[Row], fit: Fit) -> int | None:
    """Which row is the header. Rows above it are a title."""
    fits = [(fit(cells), sum(map(bool, cells))) for _, cells in rows[:HEADER_ROWS]]
    fits = [(score, width if score else 0) for score, width in fits]
    return fits.index(max(fits)) if any(score for score, _ in fits) else None


def named_rows(rows: Sequence[Row], header: int, path: Path) -> list[Located]:
    """The rows under `header`, by column name."""
    names = [cell.strip() for cell in rows[header][1]]
    # A name used twice stays visible, so that choosing that column is refused as ambiguous.
    columns = {at: name + " " * names[:at].count(name) for at, name in enumerate(names) if name}
    records = []
    for line, cells in rows[header + 1 :]:
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under a header of {len(names)}. "
                "Put quotes around a cell that holds the separator."
            )
        if [cell.strip() for cell in cells] != names:  # files joined end to end repeat their header
            row = {name: cells[at] if at < len(cells) else "" for at, name in columns.items()}
            records.append(Located(f"{path}, line {line}", row))
    return records


def pick_column(
    columns: Iterable[str], given: str | None, usual: Sequence[Sequence[str]], flag: str, source: object
) -> str | None:
    """The column called `given`, or else the one with a usual name. Earlier groups of names win."""
    columns = list(columns)
    if given in columns and f"{given} " not in columns:
        return given
    for names in [[key(given)]] if given else usual:
        found = [column for column in columns if key(column) in names]
        if len(found) > 1:
            raise InputError(
                f"{source}: the columns {listed(found)} could each be meant. Choose one with {flag}."
            )
        if found:
            return found[0]
    if given:
        raise InputError(f"{source} has no column '{given}' for {flag}. Its columns: {listed(columns)}.")
    return None


def listed(names: Iterable[str]) -> str:
    """Names for an error message, cut short if they are really rows of data."""
    names = [name.strip() for name in names if name.strip()]
    shown = [repr(name if len(name) <= 40 else f"{name[:37]}...") for name in names[:15]]
    return ", ".join(shown + ["..."] * (len(names) > 15))
