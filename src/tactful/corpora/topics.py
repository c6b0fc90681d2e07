"""Topics to generate dialogues about, from a text file, a table or JSON."""

import logging
from collections.abc import Iterable
from pathlib import Path

from tactful.corpora import tables
from tactful.corpora.files import Located, is_json, json_records, key, read_text, unwrap
from tactful.errors import InputError

MAX_CHARACTERS = 2000
FLAG = "--topic-column"
NAMES = (
    ("topic", "topics", "situation", "situations", "description", "descriptions"),
    ("text", "prompt", "prompts", "scenario", "scenarios", "problem", "problems"),
)

log = logging.getLogger(__name__)


def read_topics(path: Path, column: str | None = None) -> list[str]:
    """The topics in a file, in order. `column` names their column or JSON key."""
    records = _records(path, column)
    rows = [value for _, value in records if isinstance(value, dict)]
    if rows:
        columns = list(dict.fromkeys(name for row in rows for name in row))
        chosen = tables.pick_column(columns, column, NAMES, FLAG, path)
        if chosen is None and len(columns) > 1:
            raise _which_column(path, columns)
        name = chosen or columns[0] if columns else ""
        records = [Located(at, each.get(name) if isinstance(each, dict) else each) for at, each in records]
    return _cleaned(records, f"{path} holds no topics.")


def check_topics(topics: Iterable[str]) -> list[str]:
    """Topics given from Python, cleaned and limited like those from a file. A lone string is one topic."""
    given = [topics] if isinstance(topics, str) else topics
    return _cleaned([Located(f"Topic {n}", each) for n, each in enumerate(given, 1)], "No topics were given.")


def _cleaned(records: list[Located], when_empty: str) -> list[str]:
    topics, blank = [], []
    for where, value in records:
        if not isinstance(value, str | None):
            raise InputError(f"{where}: a topic must be text, not {type(value).__name__}.")
        topic = " ".join((value or "").split())
        if len(topic) > MAX_CHARACTERS:
            raise InputError(
                f"{where}: a topic of {len(topic):,} characters; the limit is {MAX_CHARACTERS:,}. Shorten it."
            )
        if topic:
            topics.append(topic)
        else:
            blank.append(where)
    if not topics:
        raise InputError(when_empty)
    if blank:
        log.warning("Skipped %d with no topic; the first: %s.", len(blank), blank[0])
    return topics


def _records(path: Path, column: str | None) -> list[Located]:
    names = {key(column)} if column else {name for group in NAMES for name in group}

    def fit(cells: list[str]) -> int:
        return int(any(key(cell) in names for cell in cells))

    if kind := tables.binary_kind(path):
        if kind == "parquet":
            return tables.parquet_records(path)
        return _table(tables.sheet_rows(path, fit), path, column, fit)
    text = read_text(path)
    if is_json(text, path):
        return unwrap(json_records(text, path), names | {"data", "dialogues", "items", "records"})
    lines = [(number, [line]) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    separator = tables.find_separator(text, path, fit)
    tabbed = separator == "\t" and any("\t" in line and fit(line.split("\t")) for _, [line] in lines[:5])
    if path.suffix.lower() not in tables.SUFFIXES and not column and not tabbed:
        header = bool(lines) and key(lines[0][1][0]) in NAMES[0]
        return [Located(f"{path}, line {number}", line) for number, [line] in lines[header:]]
    rows = list(tables.text_rows(text, path, separator, strict=False))
    at = tables.header_index(rows, fit)
    if rows and len(rows[at or 0][1]) == 1 and (at is not None or len(rows[-1][1]) == 1):
        # With one column a comma is text, and people who type such a file seldom quote it.
        try:
            return _table(list(tables.text_rows(text, path, "\0")), path, column, fit)
        except InputError:
            return _table(lines, path, column, fit)
    return _table(list(tables.text_rows(text, path, separator)), path, column, fit)


def _table(rows: list[tables.Row], path: Path, column: str | None, fit: tables.Fit) -> list[Located]:
    header = tables.header_index(rows, fit)
    if header is not None:
        return tables.named_rows(rows, header, path)
    if not rows:
        return []
    widest = max((cells for _, cells in rows[: tables.HEADER_ROWS]), key=lambda row: sum(map(bool, row)))
    if column:
        tables.pick_column(widest, column, NAMES, FLAG, path)
    # A first cell of a word or two could be a header as well as a topic.
    if any(any(cells[1:]) for _, cells in rows) or len(widest[0].split()) <= 2:
        raise _which_column(path, widest)
    return [Located(f"{path}, line {line}", cells[0]) for line, cells in rows]


def _which_column(path: Path, columns: list[str]) -> InputError:
    return InputError(
        f"{path}: cannot tell which column holds the topics (found {tables.listed(columns)}). "
        f"Name it with {FLAG}, or head it 'topic'."
    )
