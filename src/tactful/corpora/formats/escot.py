"""ESCoT (Zhang et al. 2024): model-written support dialogues, with a reason for the last strategy."""

from collections.abc import Iterator

from tactful.corpora.formats.esconv import STRATEGIES, skill_of
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn


def recognises(source: Source) -> bool:
    return source.has("original_data", "cot_data")


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(value)
            data, reasons = keyed(record["original_data"]), keyed(record["cot_data"])
            turns = [
                Turn(speaker=t["speaker"], text=t["content"].strip()) for t in map(keyed, data["dialog"])
            ]
            skill = skill_of(data["strategy"])
            reply = Turn(
                speaker="supporter",
                text=data["response"].strip(),
                skill=skill,
                strategy=STRATEGIES.get(skill or ""),
                meta={"explanation": reasons["strategy_reason"], "model_labelled": ["skill", "explanation"]},
            )
            id = str(record.get("id", source.id(number)))
            yield Dialogue(id=id, framework="support", turns=[*turns, reply], meta={"ends_with_target": True})
