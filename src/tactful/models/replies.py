"""What a remote model sent becomes what `Completion` promises, whole or as it streams."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from tactful.errors import ServiceError
from tactful.models.base import Completion

_OPEN = ("<think>", "<thinking>")
_THOUGHT = re.compile(r"\s*<think(?:ing)?>.*?(?:</think(?:ing)?>\s*|\Z)", re.DOTALL)
_UNOPENED = re.compile(r"\A.*</think(?:ing)?>\s*", re.DOTALL)  # some templates open the block themselves
_PIECE = re.compile(rb"[A-Za-z]{1,4}|[\x80-\xff]{1,2}|[^ ]")


def thinks(raw: str) -> bool:
    return bool(re.search(r"</?think(?:ing)?>", raw))


def _answer(raw: str, prefill: str) -> str:
    text = raw.removeprefix(prefill)
    if thinks(text):
        echoed = len(text) < len(raw)
        text = _UNOPENED.sub("", _THOUGHT.sub(lambda block: " " if block.start() else "", text))
        return text if echoed else text.removeprefix(prefill)
    return text


def _first_stop(text: str, stop: Sequence[str]) -> int | None:
    return min((text.index(each) for each in stop if each and each in text), default=None)


def completion(raw: str, finished: bool, prefill: str = "", stop: Sequence[str] = ()) -> Completion:
    """`raw` without an echoed prefill, thoughts, a stop string or what follows it."""
    text = _answer(raw, prefill)
    end = _first_stop(text, stop)
    return Completion(text[:end], finished or end is not None)


class Growing:
    """Shows a streamed reply as far as it is settled, so that nothing shown has to be taken back."""

    def __init__(self, on_text: Callable[[str], object], prefill: str = "", stop: Sequence[str] = ()) -> None:
        self._on_text, self._prefill, self._stop = on_text, prefill, stop
        self._shown = ""

    def show(self, raw: str) -> None:
        """`raw` is all that has arrived."""
        text = _without_start_of(_answer(raw, self._prefill), _OPEN)
        if self._prefill.startswith(text):
            return
        text = _without_start_of(text[: _first_stop(text, self._stop)], self._stop).rstrip()
        if len(text) > len(self._shown) and text.startswith(self._shown):
            self._shown = text
            self._on_text(text)

    def check(self, whole: Completion, name: str) -> Completion:
        """A retry after a broken stream may say something else than what the reader has already seen."""
        if not whole.text.startswith(self._shown):
            raise ServiceError(f"The reply of {name} changed after part of it was shown. Ask again.")
        return whole


def _without_start_of(text: str, marks: Sequence[str]) -> str:
    begun = (size for mark in marks for size in range(1, len(mark)) if text.endswith(mark[:size]))
    return text[: len(text) - max(begun, default=0)]


@lru_cache(maxsize=4096)
def estimate_tokens(text: str) -> int:
    """Errs high: about a third over the true count for English."""
    return len(_PIECE.findall(text.encode(errors="replace")))
