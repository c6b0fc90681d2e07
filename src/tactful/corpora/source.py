"""One file, or one split of a Hub dataset, as a format sees it."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tactful.corpora import tables
from tactful.corpora.files import Located, is_json, json_records, key, read_text, unwrap
from tactful.errors import InputError

log = logging.getLogger(__name__)


@dataclass
class Source:
    """It is parsed on first use, and once, however many formats look at it."""

    path: Path
    headers: frozenset[str] = frozenset()
    """The column names, as `key` writes them, by which a table's header row is found."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The columns that the user named, by what they hold."""

    @cached_property
    def kind(self) -> str:
        """`zip`, `xlsx`, `parquet` or `text`."""
        return "zip" if self.path.suffix.lower() == ".zip" else tables.binary_kind(self.path) or "text"

    @cached_property
    def text(self) -> str:
        """Empty for a file that is not text."""
        return read_text(self.path) if self.kind == "text" else ""

    @cached_property
    def records(self) -> list[Located]:
        """JSON values, or a table's rows by column name. Other text has none."""
        if self.kind == "parquet":
            return tables.parquet_records(self.path)
        if self.kind == "text" and is_json(self.text, self.path):
            return unwrap(json_records(self.text, self.path), {"data", "dialogues", "items", "records"})
        if self.kind == "xlsx":
            rows = tables.sheet_rows(self.path, self._fit)
        else:
            separator = tables.find_separator(self.text, self.path, self._fit)
            top = tables.top_rows(self.text, self.path, separator)
            is_table = self.path.suffix.lower() in tables.SUFFIXES or any(self._fit(c) > 1 for _, c in top)
            rows = list(tables.text_rows(self.text, self.path, separator)) if is_table else []
        return tables.named_rows(rows, self._header(rows), self.path) if rows else []

    @property
    def first(self) -> dict[str, Any]:
        """The first record, or nothing if that is not an object."""
        return self.records[0].value if self.records and isinstance(self.records[0].value, dict) else {}

    def has(self, *names: str) -> bool:
        """Whether the first record has all these keys or columns, in any letter case or spacing."""
        return {key(name) for name in names} <= {key(name) for name in self.first}

    def id(self, number: int) -> str:
        """An id for a dialogue that the file gives none."""
        return f"{self.path.stem}-{number:04d}"

    def _fit(self, cells: list[str]) -> int:
        return len({key(cell) for cell in cells if len(cell) < 100} & self.headers)

    def _header(self, rows: list[tables.Row]) -> int:
        at = tables.header_index(rows, self._fit)
        # With no known name the header is the first full row, and the table reader says what is missing.
        widths = [sum(map(bool, cells)) for _, cells in rows[: tables.HEADER_ROWS]]
        return widths.index(max(widths)) if at is None else at


def keyed(record: Mapping[str, Any]) -> dict[str, Any]:
    """A record whose keys have lost their letter case and spacing."""
    return {key(name): value for name, value in record.items()}


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Wrap the reading of one record: a missing key or a wrong type becomes an error that says where."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{where}: {error} is missing or unknown.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{where}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"{where}: this record does not have the format's layout ({error}).") from error


def note_skipped(places: Iterable[str], what: str) -> None:
    """Says what was left out, so that nothing is dropped silently."""
    if places := list(places):
        log.warning("Skipped %d %s; the first: %s.", len(places), what, places[0])
