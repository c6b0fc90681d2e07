"""The card in each folder that `tactful train` writes: what the model is, and what it learned from."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from tactful.documents import validated
from tactful.errors import InputError

CARD = "tactful.json"
FORMAT_VERSION = 1


class Origin(BaseModel):
    """One corpus that a model learned from. Its licence may bind the model too."""

    model_config = ConfigDict(frozen=True)

    source: str
    """A file's or folder's name, without the path to it, or a Hub id."""
    records: int
    sha256: str
    """Of the records as they were read."""


class Card(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    kind: str
    """The word after `tactful train`."""
    origins: list[Origin]
    details: dict[str, Any] = {}
    """Settings and scores particular to the kind, as JSON values."""


def has_card(folder: str | Path) -> bool:
    return (Path(folder) / CARD).is_file()


def read_card(folder: str | Path, kind: str | None = None) -> Card:
    """The card in `folder`, which must be of `kind` if one is given."""
    path = Path(folder) / CARD
    if not has_card(folder):
        command = f"tactful train {kind}" if kind else "tactful train"
        raise InputError(
            f"{folder} holds no trained {kind or 'model'} (no {CARD}). Name the --out folder of `{command}`."
        )
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}. Copy the folder again, or train again.") from error
    version = data.get("format_version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this tactful reads up to {FORMAT_VERSION}. "
            "Upgrade tactful."
        )
    card = validated(Card, data, path)
    if kind and card.kind != kind:
        raise InputError(f"{folder} holds a trained {card.kind}, not a {kind}. Name another folder.")
    return card
