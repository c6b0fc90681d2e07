"""One dialogue typed as text, each turn starting a line with `Name: `."""

import re
from collections import Counter
from collections.abc import Iterator

from tactful.corpora.source import Source, note_skipped
from tactful.dialogue import Dialogue, Turn

ORDER = 95
_TURN = re.compile(r"\s*(?:\*\*)?([^\W\d][\w'’.-]{0,30}(?: [\w'’.-]{1,30}){0,2}?)\s*:(?:\*\*)?(?!//)\s*(.*)")


def recognises(source: Source) -> bool:
    if source.path.suffix.lower() not in (".txt", ""):
        return False
    tags = [_TURN.fullmatch(line) for line in source.text.split("\n") if line.strip()]
    names = Counter(tag[1].casefold() for tag in tags if tag)
    # A list of `key: value` lines has a new name on each.
    return len(names) > 1 and 2 * names.total() >= len(tags) and len(names) <= max(names.total() - 1, 2)


def read(source: Source) -> Iterator[Dialogue]:
    """A first line `Topic: ...` is the topic. A line with no name goes on with the turn before it."""
    turns: list[list[str]] = []
    above = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if tag := _TURN.fullmatch(line):
            turns.append([tag[1].lower(), tag[2].strip()])
        elif turns and line.strip():
            turns[-1].append(line.strip())
        elif line.strip():
            above.append(f"{source.path}, line {number}")
    note_skipped(above, "lines before the first turn")
    topic = " ".join(turns.pop(0)[1:]).strip() if turns and turns[0][0] == "topic" else None
    if turns:
        said = [Turn(speaker=speaker, text=" ".join(lines).strip()) for speaker, *lines in turns]
        yield Dialogue(id=source.path.stem, topic=topic or None, turns=said)
