"""The folders that tactful writes: a manifest, and one dialogue a line."""

import logging
from pathlib import Path
from typing import Any

from tactful.corpora.files import Located, decode, json_records, read_bytes, read_text
from tactful.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DIALOGUES = "dialogues.jsonl"
FAILURES = "failures.jsonl"

log = logging.getLogger(__name__)


def is_run(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    records = json_records(read_text(path), path)
    manifest = records[0].value if len(records) == 1 else None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format_version"), int):
        raise InputError(f"{path} is not a tactful manifest: it has no format_version.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {manifest['format_version']}, and this tactful reads up to "
            f"{FORMAT_VERSION}. Upgrade tactful."
        )
    return manifest


def run_records(folder: Path, name: str = DIALOGUES) -> list[Located]:
    """A run's finished records, in order of id. The run may be unfinished, or still going."""
    read_manifest(folder)
    path = folder / name
    whole, newline, last = (read_bytes(path) if path.exists() else b"").rpartition(b"\n")
    records = json_records(decode(whole + newline, path), path)
    line = whole.count(b"\n") + len(newline) + 1
    try:
        records += [
            Located(f"{path}, line {line}", each.value) for each in json_records(decode(last, path), path)
        ]
    except InputError:
        log.warning("%s, line %d: skipped an unfinished last line.", path, line)
    return sorted(records, key=lambda each: str(each.value.get("id")) if isinstance(each.value, dict) else "")
