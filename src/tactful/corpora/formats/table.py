"""Any table with one row for each utterance."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tactful.corpora import tables
from tactful.corpora.files import Located, key
from tactful.corpora.formats.esconv import STRATEGIES, skill_of
from tactful.corpora.source import Source, note_skipped, reading
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError

ORDER = 90
_DIALOGUES = ("dialogue", "dialog", "conversation", "conv", "transcript", "chat", "session", "thread")
_TURNS = ("turn", "utterance", "message")
NAMES: dict[str, list[list[str]]] = {
    "dialogue": [
        [name + tail for name in _DIALOGUES for tail in ("_id", "id", "_no", "_number")],
        list(_DIALOGUES),
        ["id"],
    ],
    "speaker": [["speaker"], ["role", "interlocutor"], ["author", "sender", "from", "who", "speaker_id"]],
    "text": [["text"], ["utterance_text", "utterance", "utterances"], ["content", "message", "sentence"]],
    "turn": [
        [name + tail for name in _TURNS for tail in ("_no", "_number", "_index", "_idx")],
        ["turn", "turn_id"],
        ["utterance_id"],
    ],
    "skill": [["skill"], ["dialogue_act", "act"]],
    "strategy": [["strategy"]],
    "topic": [["topic"], ["situation"]],
    "framework": [["framework"]],
    "end_reason": [["end_reason"]],
}
"""The usual names of each column, best first."""
COLUMNS = [name for groups in NAMES.values() for group in groups for name in group]
JSON_COLUMNS = ("decisions", "turn_meta", "dialogue_meta")
"""In tactful's own tables these hold JSON. Such a table is read exactly as it stands."""


def recognises(source: Source) -> bool:
    return any(source.has(name) for group in NAMES["text"] + NAMES["speaker"] for name in group)


def read(source: Source) -> Iterator[Dialogue]:
    columns = _columns(source) if source.records else {}
    groups: dict[str, list[Located]] = {}
    blank = []
    id = "" if "dialogue" in columns else source.path.stem
    for where, record in source.records:
        with reading(where):
            row = {role: _cell(record.get(name)) for role, name in columns.items()}
        # Merged cells, and people, write a dialogue's id on its first row only.
        id = row.get("dialogue", "").strip() or id
        if not row["text"].strip():
            blank.append(where)
            continue
        if not id or not row["speaker"].strip():
            raise InputError(f"{where}: this utterance has no {'speaker' if id else 'dialogue id'}.")
        rest = {key(name): cell for name, cell in record.items() if name not in columns.values()}
        groups.setdefault(id, []).append(Located(where, (row, rest)))
    note_skipped(blank, "with no text")
    if "dialogue" in columns and len(groups) == len(source.records) > 1 and key(columns["dialogue"]) == "id":
        raise InputError(
            f"{source.path}: '{columns['dialogue']}' differs on every row, so it is no dialogue's id. "
            "Name the right column with --column dialogue=NAME."
        )
    for id, rows in groups.items():
        yield _dialogue(id, _in_order(rows))


def _columns(source: Source) -> dict[str, str]:
    """The name of each column that the table has, by what it holds."""
    if unknown := source.columns.keys() - NAMES.keys():
        raise InputError(f"--column: '{min(unknown)}' is not one of {', '.join(NAMES)}.")
    names = list(dict.fromkeys(name for _, row in source.records if isinstance(row, dict) for name in row))
    columns: dict[str, str] = {}
    for role in sorted(NAMES, key=lambda role: role not in source.columns):
        free = [name for name in names if name not in columns.values()]
        flag = f"--column {role}=NAME"
        if name := tables.pick_column(free, source.columns.get(role), NAMES[role], flag, source.path):
            columns[role] = name
        elif role in ("text", "speaker"):
            raise InputError(
                f"{source.path}: cannot tell which column holds the {role} (found {tables.listed(names)}). "
                f"Name it with {flag}."
            )
    if "dialogue" not in columns and len(names) > len(columns):
        raise InputError(
            f"{source.path}: cannot tell which column names the dialogue (found {tables.listed(names)}). "
            "Name it with --column dialogue=NAME, or add a column headed 'dialogue'."
        )
    return columns


def _cell(value: Any) -> str:
    if isinstance(value, dict | list):
        raise TypeError("a cell holds a list or an object, not text")
    return "" if value is None else str(value)


def _in_order(rows: list[Located]) -> list[Located]:
    """By turn number where every row has its own, since tables get sorted by other columns."""
    numbers = [row.get("turn", "").strip() for _, (row, _) in rows]
    if len(set(numbers)) < len(rows) or not all(re.fullmatch(r"\d{1,9}(\.0*)?", each) for each in numbers):
        return rows
    return sorted(rows, key=lambda each: float(each.value[0]["turn"]))


def _dialogue(id: str, rows: list[Located]) -> Dialogue:
    turns = []
    meta: dict[str, Any] = {}
    for where, (row, rest) in rows:
        with reading(where):
            exact = rest.keys() >= set(JSON_COLUMNS)
            decisions, own, shared = (
                json.loads(rest.pop(name)) if exact and rest[name] else None for name in JSON_COLUMNS
            )
            meta |= shared or {}
            labels: dict[str, Any] = {
                name: row.get(name) or None for name in ("speaker", "text", "skill", "strategy")
            }
            notes = {name: cell for name, cell in rest.items() if cell not in ("", None)} | (own or {})
            turns.append(Turn(**labels if exact else _tidied(row), decisions=decisions or [], meta=notes))
    facts = {
        name: next((row[name] for _, (row, _) in rows if row.get(name, "").strip()), None)
        for name in ("topic", "framework", "end_reason")
    }
    return Dialogue(id=id, turns=turns, meta=meta, **facts)


def _tidied(row: dict[str, str]) -> dict[str, Any]:
    """A typed row, without the differences of letter case and spacing that would split a label in two."""
    skill, strategy = skill_of(row.get("skill")), key(row.get("strategy", "")) or None
    if "skill" not in row and strategy not in STRATEGIES.values():  # ESConv calls its skills strategies
        skill, strategy = skill_of(strategy), None
    if "skill" not in row or "strategy" not in row:
        strategy = strategy or STRATEGIES.get(skill or "")
    return {
        "speaker": row["speaker"].strip().rstrip(".:").lower() or row["speaker"],
        "text": row["text"].strip(),
        "skill": skill,
        "strategy": strategy,
    }
