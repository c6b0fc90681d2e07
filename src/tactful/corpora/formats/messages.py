"""OpenAI's chat layout: `{"messages": [{"role": ..., "content": ...}]}`, or the bare list."""

from collections.abc import Iterator

from tactful.corpora.chats import is_chat, read_chats
from tactful.corpora.source import Source
from tactful.dialogue import Dialogue

ORDER = 70
_LISTS = ("messages", "conversation", "conversations")


def recognises(source: Source) -> bool:
    return is_chat(source, _LISTS, "role")


def read(source: Source) -> Iterator[Dialogue]:
    return read_chats(source, _LISTS, "role", "content")
