"""The command line.

Each module here with a `command` function is a command of the same name, and each package is a group of
commands. They import the library inside that function, so that `--help` answers at once.
"""

import logging
import os
import pkgutil
import sys
from importlib import import_module

import typer

from tactful.errors import InputError, TactfulError


def build(package: str = __name__, summary: str | None = None) -> typer.Typer:
    app = typer.Typer(help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    app.callback()(lambda: None)  # keeps a group with one command a group
    for found in pkgutil.iter_modules(import_module(package).__path__):
        module = import_module(f"{package}.{found.name}")
        if found.ispkg:
            app.add_typer(build(module.__name__, module.__doc__), name=found.name)
        elif hasattr(module, "command"):
            app.command(found.name)(module.command)
    return app


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar swaps the stream to keep its place.
        print(record.getMessage(), file=sys.stderr)


def run(arguments: list[str]) -> int:
    """Run one command. The status is 0 when done, 1 when failed or incomplete, 2 for bad usage or input."""
    debug = "--debug" in arguments
    arguments = [argument for argument in arguments if argument != "--debug"]
    log = logging.getLogger("tactful")
    log.handlers = [_Notices()]
    log.setLevel(logging.DEBUG if debug else logging.INFO)
    summary = "Dialogue agents that decide what to do before they speak. Add --debug to see tracebacks."
    try:
        typer.main.get_command(build(summary=summary)).main(arguments, prog_name="tactful")
    except SystemExit as stop:
        return 1 if stop.code == 130 else int(stop.code or 0)  # Typer turns Ctrl-C into 130
    except Exception as error:
        if debug:
            raise
        known = isinstance(error, TactfulError | OSError)
        message = str(error) if known else f"{type(error).__name__}: {error} (--debug shows where)"
        print("Error:", " ".join(message.split()), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


def main() -> None:
    # A LangSmith key in the environment would otherwise send every conversation to that service.
    os.environ["LANGSMITH_TRACING"] = os.environ["LANGSMITH_TRACING_V2"] = "false"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
