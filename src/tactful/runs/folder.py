"""A run's folder, held by one process: its manifest, results and failures.

The result file alone says what is done. Every other file is replaced whole, so none can be left torn.
"""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_jsonable_python

from tactful.corpora.runs import FAILURES, FORMAT_VERSION, MANIFEST, is_run, read_manifest
from tactful.errors import InputError, ServiceError
from tactful.models import Usage
from tactful.runs.job import Item, Job

LOCK = ".lock"

log = logging.getLogger(__name__)


class RunFolder:
    def __init__(self, path: Path, job: Job) -> None:
        self.path = path
        self._job = job
        self._results = path / job.results
        self._identity = to_jsonable_python(job.identity())
        self._manifest = read_manifest(path) if is_run(path) else {}
        if not self._manifest and self._results.exists() and self._results.stat().st_size:
            raise InputError(f"{path} holds {job.results} but no {MANIFEST}. Choose another --out.")
        if self._manifest and self._manifest.get("kind") != job.kind:
            kind = self._manifest.get("kind")
            raise InputError(f"{path} was written by `{kind}`, not by `{job.kind}`. Choose another --out.")
        self.stored, self._whole_bytes = _scan(self._results)
        """The ids that were there when the folder was opened."""
        self._failures = _read_failures(path / FAILURES, self.stored)
        self._refuse(list(changes(self._manifest.get("identity", {}), self._identity)))

    def check_models(self, models: dict[str, Any]) -> None:
        """The settings alone cannot tell what a server has loaded, or what it can do."""
        old = self._manifest.get("models", {})
        pairs = [(old[role], model) for role, model in models.items() if role in old]
        self._refuse(
            sorted({text for was, now in pairs for text in changes(was["name"], now["name"], "model")})
        )
        if self.stored and (changed := {text for was, now in pairs for text in changes(was, now)}):
            log.warning("The model differs from before: %s.", "; ".join(sorted(changed)))

    def _refuse(self, changed: list[str]) -> None:
        if changed and self.stored:
            raise InputError(
                f"{self.path} was made with other settings: {'; '.join(changed)}. "
                "Restore them to resume it, or choose another --out."
            )
        if changed:
            self._manifest, self._failures = {}, {}  # nothing to mix up, so a corrected command may go on

    def item(self, number: int) -> Item:
        name = self._job.id(number)
        return Item(number, name, self._failures.get(name, {}).get("attempts", 0))

    def repair(self) -> None:
        """Leave the result file ending in a whole line."""
        with self._writing(), self._results.open("a+b") as file:
            if file.seek(0, os.SEEK_END) > self._whole_bytes:
                log.warning("%s: removed an unfinished last line.", self._results)
                file.truncate(self._whole_bytes)
            file.seek(max(self._whole_bytes - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                file.write(b"\n")

    def store(self, item: Item, line: bytes) -> None:
        with self._writing(), self._results.open("ab") as file:
            file.write(line)
        self._failures.pop(item.id, None)

    def fail(self, item: Item, error: str) -> None:
        self._failures[item.id] = {"id": item.id, "error": error, "attempts": item.attempt + 1}
        with self._writing(), (self.path / FAILURES).open("a", encoding="utf-8") as file:
            file.write(json.dumps(self._failures[item.id]) + "\n")

    def save(self, models: dict[str, Any], usage: Counter[str]) -> None:
        """Bring the manifest and the failures up to date, and put the results safe from a power cut."""
        total = Counter(asdict(Usage()) | self._manifest.get("usage", {}))
        total.update(usage)
        manifest = {
            "format_version": FORMAT_VERSION,
            "kind": self._job.kind,
            "count": max(self._job.count, len(self.stored)),
            "identity": self._identity,
            "settings": self._job.settings.model_dump(mode="json"),
            "models": self._manifest.get("models", {}) | models,
            "usage": total,
        }
        with self._writing():
            with self._results.open("ab") as file:
                os.fsync(file.fileno())
            _replace(self.path / MANIFEST, json.dumps(manifest, indent=2) + "\n")
            if self._failures:
                _replace(self.path / FAILURES, "".join(json.dumps(f) + "\n" for f in self._failures.values()))
            else:
                (self.path / FAILURES).unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ServiceError(f"Cannot write to {self.path}: {error.strerror}.", fatal=True) from error


@contextmanager
def claim(path: Path, job: Job) -> Iterator[RunFolder]:
    """The folder, locked against other runs. If it is new and the run never begins, it is removed."""
    new = [folder for folder in (path, *path.parents) if not os.path.lexists(folder)]
    lock = FileLock(path / LOCK, timeout=0, thread_local=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing to {path}. Wait for it, or choose another --out.") from None
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{path} is not a folder. Choose another --out.") from None
    except PermissionError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Choose another --out.") from None
    try:
        yield RunFolder(path, job)
    finally:
        lock.release()
        if not is_run(path):
            with suppress(OSError):
                (path / LOCK).unlink()
                for folder in new:
                    folder.rmdir()


def default_folder(parent: Path, job: Job) -> Path:
    """A new, numbered folder; or the one in which the same job was left unfinished, so that it resumes."""
    identity = to_jsonable_python(job.identity())
    number = 1
    while os.path.lexists(path := parent / f"{job.kind}-{number}"):
        with suppress(InputError):
            same = read_manifest(path).items() >= {"identity": identity, "count": job.count}.items()
            if same and len(_scan(path / job.results)[0]) < job.count:
                break
        number += 1
    return path


def _record(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) and isinstance(record.get("id"), str) else None


def _scan(path: Path) -> tuple[set[str], int]:
    """The ids in a result file, and its length without a torn last line."""
    ids: set[str] = set()
    length, torn = 0, None
    with suppress(FileNotFoundError), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            if torn:
                raise InputError(f"{path}, line {torn}: not a whole record. Delete that line to resume.")
            if record := _record(line):
                if record["id"] in ids:
                    raise InputError(f"{path}, line {number}: {record['id']} again. Delete one to resume.")
                ids.add(record["id"])
                length = file.tell()
            else:
                torn = number
    return ids, length


def _read_failures(path: Path, stored: set[str]) -> dict[str, dict[str, Any]]:
    records = map(_record, path.read_bytes().splitlines() if path.exists() else [])
    return {record["id"]: record for record in records if record and record["id"] not in stored}


def changes(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """How two identities differ, a phrase for each setting."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from changes(old.get(key), new.get(key), f"{name}.{key}" if name else key)
    elif old != new:
        was, now = ("unset" if each is None else json.dumps(each, ensure_ascii=False) for each in (old, new))
        yield f"{name} was {was}, is now {now}"


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
