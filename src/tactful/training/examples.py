"""Labelled utterances, from a corpus or from any table with a text column and a label column."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tactful.corpora import load, tables
from tactful.corpora.files import Located, key
from tactful.corpora.formats import table
from tactful.corpora.formats.esconv import skill_of
from tactful.corpora.source import Source, note_skipped
from tactful.dialogue import Turn
from tactful.errors import InputError

MAX_LABEL_CHARACTERS = 200
_LABEL_COLUMNS = [["label", "labels"], ["skill"]]
_TEXT_COLUMNS = [*table.NAMES["text"], ["response", "response_post", "reply", "unit"]]
_MISSING = re.compile(r"|#?n/a|nan|null|#[\w/]+[!?]")  # the last is a spreadsheet's error
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")
_DIALOGUE_COLUMNS = table.NAMES["dialogue"][:2]


class Example(NamedTuple):
    text: str
    label: str
    group: str
    """Its dialogue or, where there is none, its text. A group is never split between training and testing."""


def label_of(value: Any, target: str, where: str = "") -> str | None:
    """One spelling for a label, however it was typed or stored; None where there is no label."""
    if isinstance(value, list | dict):
        raise InputError(f"{where}: '{target}' holds several values, and an utterance can have one label.")
    label = " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split()).rstrip(".")
    if value is None or _MISSING.fullmatch(label):
        return None
    if len(label) > MAX_LABEL_CHARACTERS:
        raise InputError(f"{where}: '{target}' holds a long text, not a label. Check --label.")
    if target == "skill":
        return skill_of(label)
    number = label.replace("\N{MINUS SIGN}", "-").replace(",", ".")
    return f"{float(number):.15g}" if _NUMBER.fullmatch(number) else label  # a spreadsheet's 2.0 is 2


def read_examples(source: str | Path, label: str | None, text: str | None) -> tuple[str, list[Example]]:
    """The label's name, and the utterances that have it. By default it is `label`, or else `skill`."""
    path = Path(source).expanduser()
    usual = [name for group in _LABEL_COLUMNS + _TEXT_COLUMNS + _DIALOGUE_COLUMNS for name in group]
    headers = frozenset(key(name) for name in [*usual, label, text] if name)
    records = Source(path, headers).records if path.is_file() else []
    if path.is_file() and not records and path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise InputError(f"{path} has no rows of data.")
    columns = list(dict.fromkeys(name for _, row in records if isinstance(row, dict) for name in row))
    first = records[0].value if records else None
    flat = isinstance(first, dict) and not any(isinstance(cell, list | dict) for cell in first.values())
    names = {key(label)} if label else {name for group in _LABEL_COLUMNS for name in group}
    labelled = any(key(column) in names for column in columns)
    worded = any(key(column) in group for column in columns for group in _TEXT_COLUMNS)
    if text and not columns:
        raise InputError(f"--text names a table's column, and {source} is not a table.")
    if text or (labelled and (flat or worded)):
        return _from_table(path, records, columns, label, text)
    try:
        return _from_corpus(source, key(label or "skill"))  # its reader may know labels that are no column
    except InputError:
        if not flat:
            raise
        return _from_table(path, records, columns, label, text)  # whose error names the columns


def _from_corpus(source: str | Path, target: str) -> tuple[str, list[Example]]:
    dialogues = load(source)
    examples = [
        Example(turn.text, value, f"{source} {dialogue.id}")
        for dialogue in dialogues
        for turn in dialogue.turns
        if (value := label_of(_labels(turn).get(target), target, f"{source}, dialogue {dialogue.id}"))
    ]
    if not examples:
        names = sorted({name for each in dialogues for turn in each.turns for name in _labels(turn)})
        advice = f"Give --label one of: {tables.listed(names)}." if names else "It has no labels at all."
        raise InputError(f"No turn in {source} has the label '{target}'. {advice}")
    return target, examples


def _labels(turn: Turn) -> dict[str, Any]:
    known = {key(name): value for name, value in turn.meta.items()}
    return known | {name: value for name in ("skill", "strategy") if (value := getattr(turn, name))}


def _from_table(
    path: Path, records: list[Located], columns: list[str], label: str | None, text: str | None
) -> tuple[str, list[Example]]:
    labels = tables.pick_column(columns, label, _LABEL_COLUMNS, "--label", path)
    texts = tables.pick_column(
        [each for each in columns if each != labels], text, _TEXT_COLUMNS, "--text", path
    )
    if labels is None or texts is None:
        what = "text" if labels else "label"
        raise InputError(f"{path}: name the {what}'s column with --{what} (found {tables.listed(columns)}).")
    dialogue = next((name for names in _DIALOGUE_COLUMNS for name in columns if key(name) in names), None)
    examples = list(_rows(records, texts, labels, dialogue, path))
    if not examples:
        raise InputError(f"No row of {path} has both a '{texts}' and a '{labels}'.")
    return key(labels), examples


def _rows(
    rows: list[Located], texts: str, labels: str, dialogue: str | None, path: Path
) -> Iterator[Example]:
    skipped, group = [], ""
    for where, row in rows:
        if not isinstance(row, dict):
            raise InputError(f"{where}: this record is not an object with a text and a label.")
        if isinstance(row.get(texts), list | dict):
            raise InputError(f"{where}: '{texts}' is not text. Name the text's column with --text.")
        text = "" if row.get(texts) is None else str(row[texts]).strip()
        if dialogue and row.get(dialogue) not in (None, ""):  # merged cells give it on the first row only
            group = f"{path} {row[dialogue]}"
        if text and (label := label_of(row.get(labels), key(labels), where)):
            yield Example(text, label, group or text.casefold())
        else:
            skipped.append(where)
    note_skipped(skipped, "with no text or no label")
