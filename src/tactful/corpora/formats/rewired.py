"""WIRED and ReWIRED (Wachsmuth and Alshomary 2022; Feldhus et al. 2024): explanations at five levels."""

from collections.abc import Iterator

from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn

ORDER = 30


def recognises(source: Source) -> bool:
    record = keyed(source.first).get("data", source.first)
    turns = keyed(record).get("dialogue") if isinstance(record, dict) else None
    return isinstance(turns, list) and any(
        isinstance(turn, dict) and "author" in keyed(turn) for turn in turns
    )


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(keyed(value).get("data", value))
            turns = [keyed(turn) for turn in record.pop("dialogue")]
            yield Dialogue(
                id=source.path.stem if len(source.records) == 1 else source.id(number),
                topic=(record.pop("topic", None) or "").replace("_", " ").strip() or None,
                turns=[
                    Turn(speaker=turn["author"].strip().lower(), text=turn["text"].strip()) for turn in turns
                ],
                meta=record,
            )
