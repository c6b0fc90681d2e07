"""BlendedSkillTalk (Smith et al. 2020): ParlAI's JSON, or the Hub's rows."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

from tactful.corpora.pairs import SPEAKERS, alternating
from tactful.corpora.source import Source, keyed, reading
from tactful.dialogue import Dialogue, Turn


def recognises(source: Source) -> bool:
    return source.has("free_turker_utterance", "dialog") or source.has("free_messages", "guided_messages")


def read(source: Source) -> Iterator[Dialogue]:
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            record = keyed(value)
            turns, personas = _parlai(record) if "dialog" in record else _hub(record)
            yield Dialogue(
                id=source.id(number),
                framework="chat",
                topic=record.get("additional_context") or None,
                turns=[turn for turn in turns if turn.text],
                meta={"personas": personas},
            )


def _parlai(record: dict[str, Any]) -> tuple[list[Turn], dict[str, Any]]:
    turns = alternating([record["free_turker_utterance"], record["guided_turker_utterance"]])
    turns += [Turn(speaker=SPEAKERS[who], text=text.strip()) for who, text in record["dialog"]]
    return turns, dict(zip(SPEAKERS, record["personas"], strict=True))


def _hub(record: dict[str, Any]) -> tuple[list[Turn], dict[str, Any]]:
    """It keeps only the guided speaker's persona."""
    said = zip_longest(record["free_messages"], record["guided_messages"], fillvalue="")
    turns = alternating(record["previous_utterance"]) + alternating(chain.from_iterable(said))
    return turns, {SPEAKERS[1]: record["personas"]}
