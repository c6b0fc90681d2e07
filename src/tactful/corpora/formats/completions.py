"""The lines of a `complete` run: each window becomes a dialogue with the model's final turn in the gap."""

from collections.abc import Iterator

from tactful.corpora.source import Source, reading
from tactful.dialogue import Dialogue, Turn

ORDER = 30


def recognises(source: Source) -> bool:
    return source.has("completed", "before", "after")


def read(source: Source) -> Iterator[Dialogue]:
    for where, line in source.records:
        with reading(where):
            meta = {name: line[name] for name in ("original", "refinement") if line.get(name)}
            turn = Turn(speaker=line["speaker"], text=line.get("refined") or line["completed"], meta=meta)
            yield Dialogue(
                id=line["id"], topic=line.get("topic"), turns=[*line["before"], turn, *line["after"]]
            )
