"""ShareGPT's layout: `{"conversations": [{"from": "human", "value": ...}]}`."""

from collections.abc import Iterator

from tactful.corpora.chats import is_chat, read_chats
from tactful.corpora.source import Source
from tactful.dialogue import Dialogue

ORDER = 70
_LISTS = ("conversations", "conversation", "items")


def recognises(source: Source) -> bool:
    return is_chat(source, _LISTS, "from")


def read(source: Source) -> Iterator[Dialogue]:
    return read_chats(source, _LISTS, "from", "value")
