"""`tactful chat`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from tactful.cli import options
from tactful.cli.transcript import inert
from tactful.errors import InputError, TactfulError

if TYPE_CHECKING:
    from tactful.supporter import Supporter

NOTICE = "This is an AI, not a person or medical care. /forget deletes this conversation; /quit ends it."
RECAP_TURNS = 4


def command(
    thread: Annotated[
        str | None,
        Option("--thread", metavar="NAME", help="Save the conversation under this name, or resume it."),
    ] = None,
    memory: Annotated[
        Path | None,
        Option(
            "--memory",
            metavar="FILE",
            help="The SQLite file of saved threads. [default: ~/.tactful/threads.db]",
        ),
    ] = None,
    show_plan: Annotated[bool, Option("--show-plan", help="Show the decisions behind each reply.")] = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    framework: options.Framework = None,
    planner: options.Planner = None,
    refine: options.Refine = None,
    seed: options.Seed = None,
) -> None:
    """Talk to the supporter. Nothing is saved without --thread or --memory."""
    from tactful.supporter import Supporter

    if thread is not None and memory is None:
        memory = Path("~/.tactful/threads.db")
    supporter = Supporter(
        model,
        base_url,
        memory=memory,
        framework=framework,
        planner=planner,
        refine=refine,
        config=config,
        seed=seed,
    )
    thread = "default" if thread is None else thread
    history = supporter.history(thread)
    warm(supporter)
    _say(NOTICE)
    if history:
        _say(f"Resuming {thread!r} after {len(history)} turns.")
        for at, turn in enumerate(history[-RECAP_TURNS:]):
            _say(f"{turn.speaker if at % 2 else 'you'}> {turn.text}")
    if not _converse(supporter, thread, show_plan):
        raise Exit(1)


def warm(supporter: "Supporter") -> None:
    """A wrong setting stops the command. A model that is down does not: the phrase rules still answer."""
    try:
        supporter.load()
    except InputError:
        raise
    except TactfulError as error:
        _say(f"Warning: {error} Until it answers, only the crisis hand-off can be given.")


def _converse(supporter: "Supporter", thread: str, show_plan: bool) -> bool:
    """Whether every message got its reply."""
    typed, complete = sys.stdin.isatty(), True
    if typed:
        with suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` line editing)
    while True:
        try:
            text = input("you> " if typed else "").lstrip("\ufeff").strip()
        except (EOFError, KeyboardInterrupt):
            print(end="\n" * typed)
            return complete
        except UnicodeDecodeError:
            raise InputError("Standard input is not UTF-8 text.") from None
        try:
            if text.lower() in ("/quit", "/exit"):
                return complete
            if text.lower() == "/forget":
                supporter.forget(thread)
                _say("Deleted.")
            elif text:
                _answer(supporter, text, thread, show_plan)
        except TactfulError as error:
            _say(f"Error: {error}")
            complete = False
        except KeyboardInterrupt:
            if not typed:
                raise
            _say("Stopped. That message was not kept.")


def _answer(supporter: "Supporter", text: str, thread: str, show_plan: bool) -> None:
    stream, label = supporter.stream(text, thread), f"{supporter.framework.agent.id}> "
    try:
        for piece in stream:
            print(label + inert(piece), end="", flush=True)
            label = ""
    finally:
        stream.close()
        print(end="" if label else "\n", flush=True)
    if show_plan and stream.reply:
        for each in stream.reply.decisions:
            share = f" {each.probabilities[each.choice]:.0%}" if each.choice in each.probabilities else ""
            why = f": {each.explanation}" if each.explanation else ""
            print(inert(f"  [{each.question} = {each.choice}, {each.method}{share}{why}]"), flush=True)


def _say(notice: str) -> None:
    print(inert(notice), file=sys.stderr)
