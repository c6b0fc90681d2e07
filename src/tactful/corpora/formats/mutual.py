"""MuTual (Cui et al. 2020): turns run together after `m :` and `f :`; the right option is the last turn."""

import re
from collections.abc import Iterator

from tactful.corpora.pairs import detokenised
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn

_SPEAKER = re.compile(r"(?<!\S)([mf]) ?:(?!\S)", re.IGNORECASE)
_NAMES = {"m": "man", "f": "woman"}


def recognises(source: Source) -> bool:
    return source.has("article", "options", "answers")


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(value)
            turns = _turns(record["article"])
            if answer := (record["answers"] or "").strip().upper():  # the test split has none
                turns += _turns(dict(zip("ABCD", record["options"], strict=True))[answer])
            id = str(record.get("id") or source.id(number))
            yield Dialogue(id=id, framework="chat", turns=turns, meta={"ends_with_target": bool(answer)})


def _turns(text: str) -> list[Turn]:
    before, *parts = _SPEAKER.split(text)
    said = [(_NAMES[who.lower()], words) for who, words in zip(parts[::2], parts[1::2], strict=True)]
    return [
        Turn(speaker=who, text=detokenised(words))
        for who, words in [("unknown", before), *said]
        if words.strip()
    ]
