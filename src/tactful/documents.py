"""YAML files that people write by hand (frameworks and settings), with errors that name the key."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from tactful.errors import InputError

MAX_BYTES = 1_000_000


class Section(BaseModel):
    """A part of a hand-written file. An unknown key is an error, since it is usually a typo."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


S = TypeVar("S", bound=BaseModel)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML or JSON file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a YAML file.")
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}.") from error
    if not isinstance(data, dict | None):
        raise InputError(f"{path} must hold `key: value` lines.")
    return data or {}


def validated(schema: type[S], data: Any, source: object) -> S:
    """`data` as a `schema`, or one line that names `source` and the first bad key."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        # A misspelt key is both unknown and missing; the unknown spelling is the one to look for.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(str(part) for part in first["loc"])
        problem = {"extra_forbidden": "unknown key", "missing": "this key is required"}.get(
            first["type"], first["msg"].removeprefix("Value error, ")
        )
        raise InputError(": ".join(filter(None, [str(source), key, problem])) + ".") from None
