"""Pairs come from turns that were refined with --refine and whose versions differ in score."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tactful.corpora.chats import to_chat
from tactful.corpora.exporters import Style
from tactful.corpora.source import reading
from tactful.dialogue import Dialogue

SUFFIX = ".jsonl"
STYLED = True


def rows(dialogue: Dialogue, style: Style) -> Iterator[dict[str, Any]]:
    """The kept version against each that scored lower, in TRL's conversational preference format."""
    for at, turn in enumerate(dialogue.turns):
        if "refinement" not in turn.meta:
            continue
        with reading(f"{dialogue.id}, turn {at + 1}, refinement"):
            versions = turn.meta["refinement"]["versions"]
            best = versions[turn.meta["refinement"]["best"]]
            scores = {each["text"]: float(each["score"]) for each in versions if each["text"]}
            top = scores.pop(best["text"])
        chosen = _chat(dialogue, at, best["text"], style)
        for text, score in scores.items() if len(chosen) > 1 else ():
            if score < top:
                yield {
                    "prompt": chosen[:-1],
                    "chosen": chosen[-1:],
                    "rejected": _chat(dialogue, at, text, style)[-1:],
                    "score_chosen": top,
                    "score_rejected": score,
                }


def _chat(dialogue: Dialogue, at: int, text: str, style: Style) -> list[dict[str, str]]:
    turn = dialogue.turns[at].model_copy(update={"text": text})
    shortened = dialogue.model_copy(update={"turns": [*dialogue.turns[:at], turn]})
    chat = to_chat(shortened, replace(style, assistant=turn.speaker))
    return [{"role": role, "content": content} for role, content in chat]
