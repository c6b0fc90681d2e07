"""OpenAI's chat layout: `{"messages": [{"role": ..., "content": ...}]}`, or the bare list."""

from collections.abc import Iterator

from tactful.corpora.chats import is_chat, read_chats
from tactful.corpora.files import Located
from tactful.corpora.source import Source, keyed
from tactful.dialogue import Dialogue

ORDER = 70
_LISTS = ("messages", "conversation", "conversations")


def recognises(source: Source) -> bool:
    return _is_one_chat(source) or is_chat(source, _LISTS, "role")


def read(source: Source) -> Iterator[Dialogue]:
    if _is_one_chat(source):
        source.records = [Located(str(source.path), [value for _, value in source.records])]
    return read_chats(source, _LISTS, "role", "content")


def _is_one_chat(source: Source) -> bool:
    """A file that is one list of messages. With any further key, its records are rows of a table."""
    return source.has("role", "content") and keyed(source.first).keys() <= {"role", "content", "name"}
