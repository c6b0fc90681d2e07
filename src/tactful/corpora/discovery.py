"""Packages in which each module is one format, exporter or metric group."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from tactful.corpora.files import key
from tactful.errors import InputError


@cache
def discover(package: str) -> dict[str, ModuleType]:
    """The modules of `package` by name, in order of their `ORDER` (50 where they state none)."""
    names = [found.name for found in pkgutil.iter_modules(import_module(package).__path__)]
    modules = {name: import_module(f"{package}.{name}") for name in names if not name.startswith("_")}
    return dict(sorted(modules.items(), key=lambda item: getattr(item[1], "ORDER", 50)))


def choose(package: str, name: str, flag: str) -> ModuleType:
    modules = discover(package)
    if key(name) not in modules:
        raise InputError(f"{flag}: '{name}' is not one of {', '.join(sorted(modules))}.")
    return modules[key(name)]
