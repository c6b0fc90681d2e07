"""ExTES (Zheng et al. 2024): model-written support dialogues, whose strategies keep their own names."""

from collections.abc import Iterator

from tactful.corpora.files import key
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Dialogue, Turn

_SPEAKERS = {"user": "seeker", "ai": "supporter"}


def recognises(source: Source) -> bool:
    return source.has("scene", "content")


def read(source: Source) -> Iterator[Dialogue]:
    silent = []
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record, turns, skill = keyed(value), [], None
            for entry in map(keyed, record.pop("content")):
                # The label can stand in an entry of its own, before the reply.
                skill = key(entry.get("ai_strategy") or "") or skill
                spoken = [name for name in entry if name in _SPEAKERS and entry[name]]
                for name in spoken:
                    label, skill = (skill, None) if name == "ai" else (None, skill)
                    turns.append(Turn(speaker=_SPEAKERS[name], text=entry[name].strip(), skill=label))
                if not spoken and not entry.get("ai_strategy"):
                    silent.append(where)
            topic = record.pop("description", None)
            yield Dialogue(id=source.id(number), framework="support", topic=topic, turns=turns, meta=record)
    note_skipped(silent, "entries in which neither User nor AI speaks")
