"""One line with the install command when an optional dependency is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from tactful.errors import InputError


@contextmanager
def needs(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the imports of an extra: `with needs("ray", "--engine ray"): import ray`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing). "
            f"In tactful's source folder, run: pip install '.[{extra}]'"
        ) from error
