"""Dialogues become a file, or a dataset folder with splits and a card."""

import csv
import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from tactful.corpora.card import CARD, card, is_ours
from tactful.corpora.discovery import choose
from tactful.corpora.exporters import Style
from tactful.corpora.files import JSON_SUFFIXES, replacing
from tactful.corpora.runs import DIALOGUES, FAILURES, MANIFEST, is_run
from tactful.corpora.source import note_skipped
from tactful.corpora.splits import deduplicate, split
from tactful.corpora.tables import guard
from tactful.dialogue import Dialogue, Record
from tactful.errors import InputError
from tactful.extras import needs

EXPORTERS = "tactful.corpora.exporters"
SPLITS = ("train", "validation", "test")
_SUFFIXES = {".jsonl": {*JSON_SUFFIXES, ".txt"}, ".csv": {".csv", ".tsv"}, ".parquet": {".parquet"}}

Rows = list[dict[str, Any]]

log = logging.getLogger(__name__)


class Written(Record):
    path: Path
    dialogues: int
    rows: int


class Export(Record):
    format: str
    splits: dict[str, Written]
    duplicates_removed: int
    card: Path | None


def export(
    dialogues: Sequence[Dialogue],
    to: str,
    out: Path,
    style: Style,
    *,
    sources: Sequence[str] = (),
    sizes: Sequence[float] = (),
    dedupe: bool = False,
    seed: int = 0,
) -> Export:
    """`out` is a folder unless it has a suffix. `sources` go in the card, and are never overwritten."""
    exporter = choose(EXPORTERS, to, "--to")
    to = exporter.__name__.rpartition(".")[2]
    if style != Style(style.assistant) and not getattr(exporter, "STYLED", False):
        raise InputError(f"--plan, --alternate and --system do not apply to {to}.")
    folder = out.is_dir() or not out.suffix
    names = ("train", "test") if len(sizes) == 2 else SPLITS
    _check_out(out, folder, exporter, sources, len(sizes) > 1)
    silent = sum(all(turn.speaker != style.assistant for turn in each.turns) for each in dialogues)
    if silent and getattr(exporter, "STYLED", False):
        log.warning("'%s' never speaks in %d dialogues. --assistant names another.", style.assistant, silent)
    kept = deduplicate(dialogues) if dedupe else list(dialogues)
    parts = split(kept, dict(zip(names, sizes, strict=False)), seed) if len(sizes) > 1 else {"train": kept}

    paths = {name: out / f"{name}{exporter.SUFFIX}" if folder else out for name in parts}
    rows = {name: _rows(exporter, part, style, to) for name, part in parts.items()}
    for name, path in paths.items():
        write_rows([row for each in rows[name] for row in each], path)
    result = Export(
        format=to,
        splits={
            name: Written(path=paths[name], dialogues=len(each), rows=sum(map(len, each)))
            for name, each in rows.items()
        },
        duplicates_removed=len(dialogues) - len(kept),
        card=out / CARD if folder else None,
    )
    if result.card:
        _remove_stale(out, paths)
        with replacing(result.card) as draft:
            draft.write_text(card(out.resolve().name, result, sources, style, seed), "utf-8")
    return result


def _check_out(
    out: Path, folder: bool, exporter: ModuleType, sources: Sequence[str], splitting: bool
) -> None:
    target = out.resolve()
    for source in (Path(each).resolve() for each in sources):
        inside = source in target.parents and target.exists() and not is_run(source)
        if source == target or inside or (folder and source.parent == target):
            raise InputError(f"--out {out} would overwrite the corpus. Choose another.")
    # A run with no dialogues.jsonl is read from every other .jsonl file in it.
    own = target.name in (MANIFEST, DIALOGUES, FAILURES) or (
        target.suffix == ".jsonl" and not target.with_name(DIALOGUES).exists()
    )
    if own and is_run(target.parent):
        raise InputError(f"--out {out} would overwrite a run's file, or pass for one. Choose another.")
    if folder:
        if out.is_file() or (out.is_dir() and any(out.iterdir()) and not is_ours(out)):
            raise InputError(f"--out {out} is neither an empty folder nor an earlier export. Choose another.")
    elif splitting:
        raise InputError(f"--split writes several files, so --out must be a folder, not {out}.")
    elif out.suffix.lower() not in _SUFFIXES[exporter.SUFFIX]:
        raise InputError(f"--out {out}: name a folder, or a file that ends in {exporter.SUFFIX}.")


def _rows(exporter: ModuleType, dialogues: Sequence[Dialogue], style: Style, to: str) -> list[Rows]:
    """The rows of each dialogue that gives any."""
    rows = {dialogue.id: list(exporter.rows(dialogue, style)) for dialogue in dialogues}
    if not any(rows.values()):
        raise InputError(f"None of {len(dialogues)} dialogues gives a row of {to}. {exporter.__doc__}")
    note_skipped([id for id, each in rows.items() if not each], f"dialogues that give no row of {to}")
    return [each for each in rows.values() if each]


def _remove_stale(out: Path, paths: Mapping[str, Path]) -> None:
    """A split left by an earlier export would share dialogues with the new ones."""
    for path in (out / f"{name}{suffix}" for name in SPLITS for suffix in _SUFFIXES):
        if path.exists() and path not in paths.values():
            log.info("Removed %s, from an earlier export.", path)
            path.unlink()


def write_rows(rows: Rows, path: Path) -> None:
    """In the format that the suffix names. The file appears whole or not at all."""
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == ".parquet":
            with needs("eval", "Writing Parquet"):
                import pyarrow
                import pyarrow.parquet
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), draft)
        elif suffix in _SUFFIXES[".csv"]:
            with draft.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
                separator = "\t" if suffix == ".tsv" else ","
                table = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
                table.writerow(rows[0])
                for row in rows:
                    table.writerow(guard(cell) if isinstance(cell, str) else cell for cell in row.values())
        elif suffix == ".json":
            draft.write_text(json.dumps(rows, ensure_ascii=False, indent=1) + "\n", "utf-8")
        else:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
