"""One chat a line, as TRL and OpenAI's fine-tuning take it."""

from collections.abc import Iterator
from typing import Any

from tactful.corpora.chats import to_chat
from tactful.corpora.exporters import Style
from tactful.dialogue import Dialogue

SUFFIX = ".jsonl"
STYLED = True


def rows(dialogue: Dialogue, style: Style) -> Iterator[dict[str, Any]]:
    if chat := to_chat(dialogue, style):
        yield {"messages": [{"role": role, "content": content} for role, content in chat]}
