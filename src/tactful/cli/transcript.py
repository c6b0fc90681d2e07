"""Dialogues as they are shown in a terminal."""

import re
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from tactful.dialogue import Decision, Dialogue, Turn

# Terminal codes, and the marks that reverse the order of text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = ("cyan", "green", "magenta", "yellow")


def inert(text: str) -> str:
    """`text` with each character that would control a terminal spelt out instead."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


class Transcript:
    def __init__(self, decisions: bool = False, err: bool = False) -> None:
        self._decisions, self._err = decisions, err
        self._speakers: list[str] = []
        terminal = (sys.stderr if err else sys.stdout).isatty()
        self._width = max(30, min(shutil.get_terminal_size().columns, 100)) if terminal else sys.maxsize

    def dialogue(self, dialogue: "Dialogue") -> None:
        self.heading(dialogue.id, dialogue.topic)
        if self._decisions:
            for key in ("situation", "brief"):
                if value := dialogue.meta.get(key):
                    text = " ".join(map(str, value.values())) if isinstance(value, dict) else value
                    self._write(f"{key.capitalize()}: {text}", dim=True)
        for turn in dialogue.turns:
            self.turn(turn)
        self.end(dialogue.end_reason)

    def heading(self, name: str, topic: str | None) -> None:
        self._speakers.clear()
        self._write((f"{name}: {topic}" if topic else name).replace("\n", " "), bold=True)

    def turn(self, turn: "Turn") -> None:
        if turn.speaker not in self._speakers:
            self._speakers.append(turn.speaker)
        colour = _COLOURS[self._speakers.index(turn.speaker) % len(_COLOURS)]
        labels = " / ".join(filter(None, [turn.strategy, turn.skill]))
        self._write(f"{turn.speaker} [{labels}]" if labels else turn.speaker, 2, colour=colour)
        self._write(turn.text, 4)
        for decision in turn.decisions if self._decisions else []:
            self._write(_described(decision), 6, dim=True)
            if decision.explanation:
                self._write(decision.explanation, 8, dim=True)

    def end(self, reason: str | None) -> None:
        if reason:
            self._write(f"Ended: {reason}", dim=True)
        typer.echo(err=self._err)

    def _write(self, text: str, indent: int = 0, colour: str | None = None, **style: bool) -> None:
        for paragraph in inert(text).split("\n"):
            for line in textwrap.wrap(paragraph, self._width - indent):
                typer.secho(" " * indent + line, err=self._err, fg=colour, **style)  # type: ignore[arg-type]


def _described(decision: "Decision") -> str:
    """Such as `skill = question (likelihood): question 0.71, restatement 0.29`."""
    shares: dict[str, float] = dict(decision.votes or decision.probabilities)
    spec = "d" if decision.votes else ".2f"
    options = ", ".join(f"{key} {shares[key]:{spec}}" for key in sorted(shares, key=lambda k: -shares[k]))
    score = "" if decision.score is None else f", score {decision.score:.2f}"
    return f"{decision.question} = {decision.choice} ({decision.method}{score})" + (
        options and f": {options}"
    )
