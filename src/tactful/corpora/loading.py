"""A run folder, a file, a folder of files or a Hub dataset becomes dialogues."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tactful.corpora import hub, runs, tables
from tactful.corpora.discovery import choose, discover
from tactful.corpora.files import SUFFIXES, key
from tactful.corpora.source import Source, note_skipped, reading
from tactful.dialogue import Dialogue
from tactful.errors import InputError

FORMATS = "tactful.corpora.formats"
_NOT_DATA = re.compile(r"\.|~\$|(readme|licen[cs]e)\b|.*\.md$", re.IGNORECASE)


class _Unrecognised(InputError):
    """In a folder, such a file is skipped with a notice."""


def load(
    source: str | Path | Sequence[str | Path],
    format: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
) -> list[Dialogue]:
    """The dialogues in a run folder, file, folder of files or Hub dataset, or in several, joined.

    The format is recognised by content unless it is given. `columns` names a table's columns by what they
    hold, as in `{"text": "Said", "speaker": "Who"}`. Every dialogue gets an id of its own.
    """
    reader = _Reader(format, columns or {})
    dialogues: dict[str, Dialogue] = {}
    copies: dict[str, int] = {}
    empty = []
    for each in [source] if isinstance(source, str | os.PathLike) else source:
        before = len(dialogues)
        for dialogue in reader.read(each):
            if not dialogue.turns:
                empty.append(f"{dialogue.id} in {each}")
                continue
            id = dialogue.id
            while id in dialogues:
                copies[dialogue.id] = copies.get(dialogue.id, 1) + 1
                id = f"{dialogue.id}#{copies[dialogue.id]}"
            dialogues[id] = dialogue if id == dialogue.id else dialogue.model_copy(update={"id": id})
        if len(dialogues) == before:
            raise InputError(f"{each} holds no dialogues.")
    note_skipped(empty, "with no turns")
    return list(dialogues.values())


@dataclass
class _Reader:
    format: str | None
    columns: Mapping[str, str]

    def read(self, name: str | Path) -> Iterator[Dialogue]:
        path = Path(name).expanduser()
        if not name:
            raise InputError("The corpus's name is empty. Give a run folder, file, folder or Hub id.")
        if runs.is_run(path):
            yield from self._run(path)
        elif path.is_dir():
            yield from self._folder(path)
        elif path.exists():
            yield from self._dialogues(self._source(path))
        elif isinstance(name, str) and hub.is_id(name):
            for split, records in hub.splits(name).items():
                source = self._source(Path(name.partition(":")[0], split))
                source.kind, source.records = "hub", records
                yield from self._dialogues(source)
        else:
            raise InputError(f"{name}: no such file or folder.")

    def _run(self, folder: Path) -> Iterator[Dialogue]:
        runs.read_manifest(folder)
        others = sorted(path.name for path in folder.glob("*.jsonl") if path.name != runs.FAILURES)
        for name in [runs.DIALOGUES] if runs.DIALOGUES in others else others:
            source = self._source(folder / name)
            source.records = runs.run_records(folder, name)
            if source.records:
                yield from self._dialogues(source, "run" if name == runs.DIALOGUES else None)

    def _folder(self, folder: Path) -> Iterator[Dialogue]:
        skipped = []
        for path in sorted(folder.iterdir()):
            if _NOT_DATA.match(path.name):
                continue
            try:
                # A link to a folder could lead back here.
                if path.is_symlink() if path.is_dir() else path.suffix.lower() not in SUFFIXES:
                    raise _Unrecognised
                yield from self.read(path)
            except _Unrecognised:
                skipped.append(str(path))
        note_skipped(skipped, "in no known format")

    def _source(self, path: Path) -> Source:
        known = [name for module in discover(FORMATS).values() for name in getattr(module, "COLUMNS", ())]
        return Source(path, frozenset(map(key, [*known, *self.columns.values()])), self.columns)

    def _dialogues(self, source: Source, usual: str | None = None) -> list[Dialogue]:
        with reading(str(source.path)):
            if name := self.format or ("table" if self.columns and not usual else usual):
                return list(choose(FORMATS, name, "--format").read(source))
            for module in discover(FORMATS).values():
                if module.recognises(source):
                    return list(module.read(source))
        is_table = source.kind in ("xlsx", "parquet", "hub") or source.path.suffix.lower() in tables.SUFFIXES
        if not source.records and (is_table or (source.kind == "text" and not source.text.strip("[] \t\n"))):
            return []
        found = f" Its keys or columns: {tables.listed(source.first)}." if source.first else ""
        raise _Unrecognised(
            f"{source.path} is in no known format.{found} For a table, name its columns, as in "
            f"--column text=NAME; otherwise give --format ({', '.join(sorted(discover(FORMATS)))})."
        )
