"""A rubric is data: what a judge, model or person, is asked about a dialogue or a reply."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, model_validator

from tactful.dialogue import Dialogue, Turn
from tactful.documents import Section, read_yaml, validated
from tactful.errors import InputError

_BUILT_IN = Path(__file__).parent / "rubrics"


class Criterion(Section):
    statement: str = Field(min_length=1)
    """What is true of a good dialogue or reply. It calls the two sides "the user" and "the responder"."""
    levels: list[str] = Field(
        ["Not at all", "Slightly", "Partly", "Mostly", "Fully"], min_length=2, max_length=10
    )
    """How true it can be, from worst to best. They score 1, 2, 3, ..."""

    @model_validator(mode="before")
    @classmethod
    def _statement_alone(cls, value: Any) -> Any:
        return {"statement": value} if isinstance(value, str) else value


class Rubric(Section):
    version: Literal[1] = 1
    subject: Literal["dialogue", "reply"] = "dialogue"
    """With `reply`, only a dialogue's last turn is judged, and its speaker is the responder."""
    criteria: dict[Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")], Criterion] = Field(min_length=1)

    def responder(self, dialogue: Dialogue, lead: str) -> str:
        """The speaker who is judged. `lead` is the corpus's."""
        return dialogue.turns[-1].speaker if self.subject == "reply" else lead

    @property
    def noun(self) -> str:
        """What a question about a whole dialogue calls the part that is judged."""
        return "conversation" if self.subject == "dialogue" else "conversation's last reply"


def load_rubric(name: str | Path) -> Rubric:
    """A built-in rubric by name, or any by path."""
    built_in = {path.stem: path for path in sorted(_BUILT_IN.glob("*.yaml"))}
    path = built_in.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"Unknown rubric '{name}'. Give a YAML file, or {', '.join(built_in)}.")
    return validated(Rubric, read_yaml(path), path)


def usual_rubric(dialogues: Sequence[Dialogue]) -> str:
    return "support" if all(each.framework == "support" for each in dialogues) else "conversation"


class Line(NamedTuple):
    author: str
    text: str


def blinded(turns: Sequence[Turn], responder: str) -> list[Line]:
    """Turns without their labels or speakers' names, which would give away where they came from."""
    return [
        Line("Responder" if turn.speaker == responder else "User", " ".join(turn.text.split()))
        for turn in turns
    ]
