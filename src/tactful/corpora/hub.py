"""Datasets on the Hugging Face Hub, named `owner/name` or `owner/name:split`."""

import re
from pathlib import Path

from pydantic_core import to_jsonable_python

from tactful.corpora.files import SUFFIXES, Located
from tactful.errors import InputError, ServiceError
from tactful.extras import needs

_ID = re.compile(r"(?P<owner>\w[\w.-]*)/\w[\w.-]*(:\w+)?")


def is_id(name: str) -> bool:
    """A mistyped path, such as `runs/exma`, is not sent to the Hub."""
    match = _ID.fullmatch(name)
    return bool(match and not Path(match["owner"]).exists() and Path(name).suffix.lower() not in SUFFIXES)


def splits(name: str) -> dict[str, list[Located]]:
    """The rows of each split."""
    with needs("eval", f"{name} is no file or folder, and reading it from the Hub"):
        import datasets
    repository, _, only = name.partition(":")
    try:
        found = datasets.load_dataset(repository)
    except (FileNotFoundError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} is no file, folder or Hub dataset that can be read ({error}).") from error
    except OSError as error:
        raise ServiceError(f"{name} is no file or folder, and the Hub did not answer ({error}).") from error
    if only and only not in found:
        raise InputError(f"{repository} has no split '{only}'. Its splits: {', '.join(found)}.")
    return {
        str(split): [
            Located(f"{repository}:{split}, row {number}", row)
            for number, row in enumerate(to_jsonable_python(rows.to_list(), bytes_mode="base64"), 1)
        ]
        for split, rows in found.items()
        if only in ("", split)
    }
