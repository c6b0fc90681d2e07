"""PhotoChat (Zang et al. 2021). A shared photo becomes a turn of text, with the skill `image_sharing`."""

from collections.abc import Iterator

from tactful.corpora.pairs import SPEAKERS
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn


def recognises(source: Source) -> bool:
    return source.has("dialogue", "photo_description")


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(value)
            photo = f"[Sharing Image] {' '.join(record['photo_description'].split())}"
            turns = []
            for message in map(keyed, record["dialogue"]):
                speaker = SPEAKERS[int(message["user_id"])]
                if text := (message["message"] or "").strip():
                    turns.append(Turn(speaker=speaker, text=text))
                if message["share_photo"]:
                    turns.append(Turn(speaker=speaker, text=photo, skill="image_sharing"))
            yield Dialogue(id=source.id(number), framework="chat", turns=turns)
