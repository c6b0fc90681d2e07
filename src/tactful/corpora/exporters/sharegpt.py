"""One chat a line, in ShareGPT's layout."""

from collections.abc import Iterator
from typing import Any

from tactful.corpora.chats import to_chat
from tactful.corpora.exporters import Style
from tactful.dialogue import Dialogue

SUFFIX = ".jsonl"
STYLED = True
_NAMES = {"system": "system", "user": "human", "assistant": "gpt"}


def rows(dialogue: Dialogue, style: Style) -> Iterator[dict[str, Any]]:
    if chat := to_chat(dialogue, style):
        yield {
            "id": dialogue.id,
            "conversations": [{"from": _NAMES[role], "value": text} for role, text in chat],
        }
