"""tactful's own records: the lines of a run's `dialogues.jsonl`."""

from collections.abc import Iterator

from tactful.corpora.source import Source
from tactful.dialogue import Dialogue
from tactful.documents import validated

ORDER = 80


def recognises(source: Source) -> bool:
    return "id" in source.first and isinstance(source.first.get("turns"), list)


def read(source: Source) -> Iterator[Dialogue]:
    for where, value in source.records:
        yield validated(Dialogue, value, where)
