"""DailyDialog (Li et al. 2017): a dialogue a line with `__eou__` after each turn, or the Hub's rows."""

import re
from collections.abc import Iterator

from tactful.corpora.pairs import alternating, detokenised
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Dialogue

ORDER = 10  # before any format reads its text as a table
_END = re.compile("__eou__", re.IGNORECASE)


def _is_text(source: Source) -> bool:
    top = source.text[:100_000].lstrip()
    return not top.startswith(("{", "[")) and bool(re.search(r'__eou__[ \t"]*$', top, re.I | re.M))


def recognises(source: Source) -> bool:
    return _is_text(source) or source.has("dialog", "act", "emotion")


def read(source: Source) -> Iterator[Dialogue]:
    if not _is_text(source):
        for number, (where, value) in enumerate(source.records, 1):
            with reading(where):
                texts = keyed(value)["dialog"]
                if not isinstance(texts, list):
                    raise TypeError("dialog must be a list of turns")
                yield Dialogue(
                    id=source.id(number), framework="chat", turns=alternating(map(detokenised, texts))
                )
        return
    lines = source.text.split("\n")
    note_skipped(
        (
            f"{source.path}, line {n}"
            for n, line in enumerate(lines, 1)
            if line.strip() and not _END.search(line)
        ),
        "without __eou__",
    )
    for number, line in enumerate(filter(_END.search, lines), 1):
        texts = [detokenised(text) for text in _END.split(line) if text.strip(' \t"')]
        yield Dialogue(id=source.id(number), framework="chat", turns=alternating(texts))
