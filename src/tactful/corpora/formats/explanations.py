"""ELI5 dialogues (Alshomary et al. 2024) and WikiDialog (Dai et al. 2022), in the completion paper's layout.

Each file is one dialogue, as columns whose keys are row numbers.
"""

from collections.abc import Iterator

from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn

ORDER = 30
_NO_LEVEL = ("eli5", "model")
"""In the column for the explainee's level, these only name the corpus."""


def recognises(source: Source) -> bool:
    return all(isinstance(keyed(source.first).get(name), dict) for name in ("role", "turn"))


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            columns = keyed(value)
            roles, texts = columns["role"], columns["turn"]
            topic, level = (
                next(iter(columns.get(name, {}).values()), None) for name in ("topic", "dialog_lvl")
            )
            yield Dialogue(
                id=source.path.stem if len(source.records) == 1 else source.id(number),
                topic=None if topic in ("N/A", "") else topic,
                turns=[
                    Turn(speaker=roles[row].strip().lower(), text=texts[row].strip())
                    for row in sorted(roles | texts, key=int)
                ],
                meta={"level": level} if level and level not in _NO_LEVEL else {},
            )
