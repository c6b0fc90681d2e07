"""What makes a draft fit to say. Every draft is checked here, even if its back end kept to a pattern."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from tactful.frameworks.schema import Manner

_STATES, _ASKS = ".!。！", "?？؟"  # noqa: RUF001
_MARKUP = r"*\[\]()<>{}_#|\\`~"
_SENTENCE = re.compile(
    r"\S.*?(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?:[.!?؟]+['’\"”]?(?=\s|$)|[。！？]+)",  # noqa: RUF001
    re.DOTALL,
)
_ALIKE = 0.6
"""The share of a text's word pairs that one earlier turn must hold for it to count as a repeat."""


def pattern(manner: Manner, opened: bool) -> str:
    """The rest of an utterance in `manner`'s form, up to its closing quote."""
    banned = f'{_STATES}{_ASKS}{_MARKUP}"“”:\\n\\r\\t'
    body = f"([^{banned}]|[0-9][.:][0-9])*"
    first = (f"[ ,'][^{banned},']" if opened else f"[^{banned} ,']") + body
    end = {"statement": _STATES, "question": _ASKS, "any": _STATES + _ASKS}[manner.form]
    inner = _STATES if manner.form == "statement" else _STATES + _ASKS
    fewest, most = manner.fewest, max(manner.fewest, manner.sentences)
    more = f"([{inner}] [^{banned} ]{body}){{{fewest - 1},{most - 1}}}" if most > 1 else ""
    return f'{first}{more}[{end}]"'


def beginnings(draft: str, names: Sequence[str], avoid: Sequence[str], most: int) -> Iterator[str]:
    """The draft's first whole sentence, its first two, and so on, until one is unfit to say.

    `names` are the speaker's, then the other side's.
    """
    tag = rf"^\W*{re.escape(names[0])}\W*?(\([^)]*\))?\W*?:[\s*]*"
    text = re.sub(tag, "", draft.strip(), flags=re.I)
    if text.startswith(('"', "“")):
        text = re.split('["”]', text[1:])[0]
    tags = "|".join(map(re.escape, [*names, "user", "assistant", "system"]))
    unfit = [rf"[{_MARKUP}\n\x00-\x1f\ufffd]", rf"\b({tags})\s*:", r"^\W*\d*\W*$", r"^[-•]", *avoid]
    said: list[str] = []
    for sentence in _SENTENCE.findall(text)[:most]:
        if any(re.search(each, sentence.replace("’", "'"), re.I) for each in unfit):
            return
        said.append(" ".join(sentence.split()))
        if "".join(said).count('"') % 2 == 0:
            yield " ".join(said)


def has_form(text: str, manner: Manner) -> bool:
    asks = text.rstrip("'’\"”").endswith(tuple(_ASKS))
    return manner.form == "any" or asks == (manner.form == "question")


def repeats(text: str, earlier: Sequence[str]) -> bool:
    """Whether the text, or its last sentence, nearly repeats one of the earlier turns."""
    last = _SENTENCE.findall(text)[-1]
    parts = [_pairs(text), *([_pairs(last)] if len(_pairs(last)) > 4 else [])]
    return any(len(part & _pairs(turn)) > _ALIKE * len(part) for part in parts for turn in earlier)


def quotes(text: str, thought: str) -> bool:
    """Whether the text holds a whole sentence of a thought that is to stay private."""
    sentences = (_pairs(each) for each in _SENTENCE.findall(thought + "."))
    return any(len(pairs) > 5 and len(pairs - _pairs(text)) <= 1 for pairs in sentences)


@lru_cache(maxsize=4096)
def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(["", *re.findall(r"[\w']+", text.casefold().replace("’", "'"))]))
