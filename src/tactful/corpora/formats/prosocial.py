"""ProsocialDialog (Kim et al. 2022): a row for each exchange, or the same as one object of columns."""

import json
from collections.abc import Iterator
from typing import Any

from tactful.corpora.files import Located
from tactful.corpora.pairs import SPEAKERS
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn

COLUMNS = ("context", "response", "rots", "dialogue_id", "response_id")


def recognises(source: Source) -> bool:
    return source.has("context", "response", "rots")


def read(source: Source) -> Iterator[Dialogue]:
    exchanges: dict[str, list[tuple[int, list[Turn]]]] = {}
    for where, row in _rows(source):
        with reading(where):
            rules = row["rots"] or []
            safety = {"safety": row["safety_label"].strip("_")} if row.get("safety_label") else {}
            pair = [
                Turn(speaker=SPEAKERS[0], text=row["context"].strip(), meta=safety),
                Turn(
                    speaker=SPEAKERS[1], text=row["response"].strip(), meta={"rules_of_thumb": _listed(rules)}
                ),
            ]
            exchanges.setdefault(str(row["dialogue_id"]).strip(), []).append((int(row["response_id"]), pair))
    for id, pairs in exchanges.items():
        turns = [turn for _, pair in sorted(pairs, key=lambda each: each[0]) for turn in pair]
        yield Dialogue(id=f"{source.path.stem}-{id}", framework="chat", turns=turns)


def _rows(source: Source) -> list[Located]:
    rows = []
    for where, value in source.records:
        with reading(where):
            record = keyed(value)
            if isinstance(record["context"], list):
                for number, cells in enumerate(zip(*record.values(), strict=True), 1):
                    rows.append(Located(f"{where}, row {number}", dict(zip(record, cells, strict=True))))
            else:
                rows.append(Located(where, record))
    return rows


def _listed(rules: Any) -> list[str]:
    """In a table, the list is one cell."""
    if isinstance(rules, str):
        rules = json.loads(rules) if rules.startswith('["') or rules == "[]" else [rules]
    return [str(rule) for rule in rules]
