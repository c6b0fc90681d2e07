"""EmpatheticDialogues (Rashkin et al. 2019): the original tables, and copies with fewer columns."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from tactful.corpora.cells import whole_number
from tactful.corpora.files import Located
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Dialogue, Turn

ORDER = 0  # before any format that would parse the original as CSV, which it is not
COLUMNS = ["conv_id", "utterance_idx", "prompt", "utterance"]
_ORIGINAL = ["conv_id", "utterance_idx", "context", "prompt", "speaker_idx", "utterance"]


def recognises(source: Source) -> bool:
    return _is_original(source) or source.has(*COLUMNS)


def read(source: Source) -> Iterator[Dialogue]:
    rows: dict[str, list[tuple[int, Turn]]] = {}
    facts: dict[str, dict[str, Any]] = {}
    blank = []
    for where, record in _split_lines(source) if _is_original(source) else source.records:
        with reading(where):
            row = keyed(record)
            id, number = str(row["conv_id"]).strip(), whole_number(row, "utterance_idx", where)
            if not (text := _text(row["utterance"])):
                blank.append(where)
                continue
            turn = Turn(speaker="seeker" if number % 2 else "supporter", text=text)
            rows.setdefault(id, []).append((number, turn))
            emotion = _text(row.get("context", row.get("label")))
            meta = {"corpus": "empathetic"} | ({"emotion": emotion} if emotion else {})
            facts.setdefault(id, {"topic": _text(row["prompt"]) or None, "meta": meta})
    note_skipped(blank, "with no text")
    for id, turns in rows.items():
        yield Dialogue(
            id=id, turns=[turn for _, turn in sorted(turns, key=lambda each: each[0])], **facts[id]
        )


def _is_original(source: Source) -> bool:
    """The original escapes commas as `_comma_`, leaves quotes open and has rows wider than its header."""
    return source.text.startswith(",".join(_ORIGINAL)) and "_comma_" in source.text


def _split_lines(source: Source) -> Iterator[Located]:
    for number, line in enumerate(source.text.split("\n"), 1):
        if line.strip(", \t") and not line.startswith("conv_id,"):
            cells = [_unquoted(cell) for cell in line.split(",")]
            ratings = cells[len(_ORIGINAL) :][:1]
            if not re.fullmatch(r"[\d|_ ]*", "".join(ratings)):  # someone has typed a real comma
                cells = next(csv.reader([line]))
            yield Located(f"{source.path}, line {number}", dict(zip(_ORIGINAL, cells, strict=False)))


def _unquoted(cell: str) -> str:
    """Undoes the quoting that a spreadsheet adds when it saves the file again."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _text(cell: object) -> str:
    text = re.sub(r"_comma_(?=[^\W\d])", ", ", "" if cell is None else str(cell))
    return " ".join(text.replace("_comma_", ",").split())
