"""Users' files as text or JSON records, each record with the place it came from."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tactful.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_DEPTH = 50
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
SUFFIXES = {*JSON_SUFFIXES, ".txt", ".csv", ".tsv", ".xlsx", ".parquet", ".zip"}
"""Of the files that a folder's corpus is read from."""

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)  # pandas writes NaN for a missing value


class Located(NamedTuple):
    """A record, and its file and line in the words of an error message."""

    where: str
    value: Any


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column name or label without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def check_size(path: Path, size: int | None = None) -> None:
    try:
        size = path.stat().st_size if size is None else size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if size > MAX_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {MAX_BYTES:,} bytes. Split it into several files."
        )


def read_bytes(path: Path) -> bytes:
    check_size(path)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, path: Path) -> str:
    """UTF-8 bytes as text whose lines end in a line feed."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text (it holds zero bytes). Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once it is whole."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_json(text: str, path: Path) -> bool:
    """Whether a file is meant as JSON, even if broken. Prose that starts with a brace is not."""
    if path.suffix.lower() in JSON_SUFFIXES:
        return True
    if re.match(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*"', text) is None:
        return False
    lines = [line.strip() for line in text.split("\n", 200)[:200] if line.strip()]
    return 2 * sum(line[0] in '{}[]"' for line in lines) > len(lines)


def json_records(text: str, path: Path) -> list[Located]:
    """The items of a JSON list, or the lines of JSON Lines, or a lone value."""
    try:
        spans = list(_values(text))
        if len(spans) == 1 and isinstance(spans[0][2], list):
            spans = list(_items(text, spans.pop()[0]))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid JSON: {error.msg.removesuffix(' at')}."
        ) from None
    except RecursionError:
        raise InputError(f"{path}: JSON is nested deeper than the limit of {MAX_DEPTH} levels.") from None
    except ValueError:
        raise InputError(f"{path}: a number has too many digits to read.") from None
    records = []
    line, counted = 1, 0
    for number, (start, end, value) in enumerate(spans, 1):
        previous, line, counted = line, line + text.count("\n", counted, start), start
        where = f"{path}, line {line}" + (f", record {number}" if number > 1 and line == previous else "")
        _check(value, text[start:end], where)
        records.append(Located(where, value))
    return records


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _values(text: str) -> Iterator[tuple[int, int, Any]]:
    start = _skip_space(text, 0)
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A cut-off line of JSON Lines is only noticed on a later line.
            line = text[start:].partition("\n")[0]
            if error.pos > start + len(line) and text[start + len(line) :].lstrip()[:2] in ('{"', ""):
                error.lineno = text.count("\n", 0, start) + 1 if line.strip() != "[" else error.lineno
            raise
        yield start, end, value
        start = _skip_space(text, end)


def _items(text: str, bracket: int) -> Iterator[tuple[int, int, Any]]:
    """The items of a list that is known to be valid, with their places."""
    start = _skip_space(text, bracket + 1)
    while text[start] != "]":
        value, end = _DECODER.raw_decode(text, start)
        yield start, end, value
        start = _skip_space(text, end)
        if text[start] == ",":
            start = _skip_space(text, start + 1)


def _check(value: Any, source: str, where: str) -> None:
    """Refuses what could be read but never written again."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        groups = [
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        ]
        if not groups:
            break
        level = [child for group in groups for child in group]
    else:
        raise InputError(f"{where}: JSON is nested deeper than the limit of {MAX_DEPTH} levels.")
    if _SURROGATE.search(source):
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise InputError(f"{where}: a \\u escape holds half of a character. Remove it.") from None


def unwrap(records: list[Located], names: set[str]) -> list[Located]:
    """The list inside a lone object such as `{"data": [...]}`, if it is under one of `names`."""
    if len(records) != 1 or not isinstance(records[0].value, dict):
        return records
    where, wrapper = records[0]
    lists = [name for name, value in wrapper.items() if key(name) in names and isinstance(value, list)]
    if len(lists) != 1:
        return records
    return [Located(f"{where}, record {n}", value) for n, value in enumerate(wrapper[lists[0]], 1)]
