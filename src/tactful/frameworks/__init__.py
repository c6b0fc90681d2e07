"""A framework is one YAML file: roles, strategies, skills, features, decision table and endings."""

from pathlib import Path

from tactful.documents import read_yaml, validated
from tactful.errors import InputError
from tactful.frameworks.schema import Framework

__all__ = ["Framework", "built_in", "load_framework"]

_HERE = Path(__file__).parent


def built_in() -> list[str]:
    return sorted(path.stem for path in _HERE.glob("*.yaml"))


def load_framework(name: str | Path) -> Framework:
    """A built-in framework by name, or any by path."""
    path = _HERE / f"{name}.yaml" if name in built_in() else Path(name)
    if not path.is_file():
        raise InputError(f"Unknown framework {str(name)!r}. Give a YAML file, or {', '.join(built_in())}.")
    data = read_yaml(path)
    if isinstance(data.get("topics"), str):
        try:
            lines = (path.parent / data["topics"]).read_text("utf-8-sig").splitlines()
        except (OSError, UnicodeDecodeError) as error:
            raise InputError(
                f"{path}: topics: cannot read {data['topics']} as UTF-8 text: {error}"
            ) from error
        data["topics"] = [line.strip() for line in lines if line.strip()]
    return validated(Framework, data, path)
