"""Writing a trained model's folder. `models.card` reads it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic_core import to_json

from tactful.errors import InputError
from tactful.models.card import CARD, Card, Origin, has_card, read_card

UNFINISHED = ".unfinished"
"""Marks a folder as ours until its card is written, and holds the lock."""


def origin(source: str | Path, records: Sequence[object]) -> Origin:
    """`records` are what was read from `source`: pydantic records or JSON values."""
    path = Path(source)
    name = path.resolve().name if path.exists() else str(source)
    return Origin(source=name, records=len(records), sha256=hashlib.sha256(to_json(records)).hexdigest())


@contextmanager
def claim(out: Path, kind: str) -> Iterator[None]:
    """Hold `out` while training. It must be new, empty, unfinished, or an earlier model of the same kind."""
    marker = out / UNFINISHED
    if has_card(out):
        read_card(out, kind)
    elif out.exists() and not marker.is_dir() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"--out {out} already holds something else. Name a new or empty folder.")
    try:
        marker.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to --out {out}: {error.strerror}.") from error
    try:
        lock = FileLock(marker / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another process is training into {out}. Wait for it, or name another --out."
        ) from None
    with lock:
        yield
    for leftover in marker.iterdir():
        leftover.unlink()
    marker.rmdir()


def write_card(out: Path, card: Card) -> None:
    """Write it last: a folder with a card is a whole model."""
    draft = out / f"{CARD}.tmp"
    draft.write_text(card.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.replace(out / CARD)
