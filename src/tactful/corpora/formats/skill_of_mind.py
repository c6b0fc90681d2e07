"""Multifaceted Skill-of-Mind, which Thanos learned from. A record's last turn is the target reply."""

import random
from collections.abc import Iterator

from tactful.corpora.files import key
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn


def recognises(source: Source) -> bool:
    return source.has("dialogue", "social_context_prompt")


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(value)
            id = str(record.get("index") or source.id(number))
            turns = [
                Turn(speaker=t["speaker"], text=t["utter"].strip()) for t in map(keyed, record["dialogue"])
            ]
            if labels := [keyed(label) for label in record.get("parsed_generation") or []]:
                label = random.Random(id).choice(labels)  # one at random, as in the paper
                meta = {
                    "explanation": label["explanation"].strip(),
                    "skills": [key(each["skill"]) for each in labels],
                    "model_labelled": ["skill", "explanation"],
                }
                turns[-1] = turns[-1].model_copy(update={"skill": key(label["skill"]), "meta": meta})
            context = {"social_context": record["social_context_prompt"], "ends_with_target": True}
            yield Dialogue(id=id, framework="chat", turns=turns, meta=context)
