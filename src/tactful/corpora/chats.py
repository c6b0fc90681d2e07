"""Dialogues as chats between a user and an assistant, and back: what `messages` and `sharegpt` share."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from tactful.corpora.exporters import Style
from tactful.corpora.source import Source, keyed, note_skipped, reading
from tactful.dialogue import Decision, Dialogue, Turn

_PLAN = re.compile(r"<think>\n(?:Strategy: (.+)\n)?Skill: (.+)\n(?:Why: (.+)\n)?</think>\n\n")
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "developer": "system"}
_TOOLS = {"tool", "function", "function_call", "observation"}


def to_chat(dialogue: Dialogue, style: Style) -> list[tuple[str, str]]:
    """Roles and contents. With `style.alternate`, a dialogue with no answered user turn gives none."""

    def role(turn: Turn) -> str:
        return "assistant" if turn.speaker == style.assistant else "user"

    groups = [[turn] for turn in dialogue.turns]
    if style.alternate:
        groups = [list(group) for _, group in groupby(dialogue.turns, role)]
        groups = groups[role(groups[0][0]) == "assistant" :]
        groups = groups[: len(groups) // 2 * 2]
    chat = []
    for group in groups:
        plan = _plan(group[0]) if style.plan and role(group[0]) == "assistant" else ""
        chat.append((role(group[0]), plan + "\n".join(turn.text for turn in group)))
    system = style.system or dialogue.meta.get("system")
    return [("system", system), *chat] if chat and isinstance(system, str) else chat


def _plan(turn: Turn) -> str:
    if not turn.skill:
        return ""
    why = next((each.explanation for each in reversed(turn.decisions) if each.question == "skill"), None)
    parts = {"Strategy": turn.strategy, "Skill": turn.skill, "Why": why}
    lines = [f"{name}: {' '.join(text.split())}" for name, text in parts.items() if text and text.strip()]
    return "\n".join(["<think>", *lines, "</think>", "", ""])


def _parts(value: Any, lists: Sequence[str]) -> tuple[Any, dict[str, Any]]:
    """A record's messages, and the rest of it."""
    if isinstance(value, list):
        return value, {}
    record = keyed(value)
    return record.pop(next((name for name in lists if name in record), lists[0])), record


def is_chat(source: Source, lists: Sequence[str], role: str) -> bool:
    """Whether the first record with any messages has them under one of `lists`, each with the key `role`."""
    try:
        chats = (_parts(value, lists)[0] for _, value in source.records)
        return role in keyed(next(filter(None, chats), [{}])[0])
    except (KeyError, TypeError, AttributeError):
        return False


def read_chats(source: Source, lists: Sequence[str], role: str, content: str) -> Iterator[Dialogue]:
    skipped = []
    for number, (where, value) in enumerate(source.records, 1):
        with reading(where):
            messages, meta = _parts(value, lists)
            turns, system = [], []
            for message in map(keyed, messages):
                name = message[role].strip().lower()
                speaker = _ROLES.get(name, name)
                text = _text(message.get(content) if "tool_calls" in message else message[content])
                if text is None or speaker in _TOOLS:
                    skipped.append(where)
                elif speaker == "system":
                    system.append(text)
                else:
                    turns.append(_turn(speaker, text))
            id, topic = meta.pop("id", None), meta.pop("topic", None)
            meta |= {"system": "\n\n".join(system)} if system else {}
            yield Dialogue(
                id=source.id(number) if id is None else str(id), topic=topic, turns=turns, meta=meta
            )
    note_skipped(skipped, "messages that are tool calls or hold no text")


def _text(content: Any) -> Any:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("type", "text") == "text") or None
    return content


def _turn(speaker: str, text: Any) -> Turn:
    turn = Turn(speaker=speaker, text=text)
    if speaker != "assistant" or not (plan := _PLAN.match(turn.text)):
        return turn
    strategy, skill, why = plan.groups()
    decisions = [Decision(question="skill", choice=skill, method="read", explanation=why)] if why else []
    return Turn(speaker=speaker, text=text[plan.end() :], strategy=strategy, skill=skill, decisions=decisions)
