"""What a framework file can say. Docstrings here are the field descriptions of its JSON Schema."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, field_validator, model_validator

from tactful.documents import Section


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


Id = Annotated[str, Field(pattern=r"^[\w-]+$")]
Texts = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=list[str] | str)]
ByStage = Annotated[
    list[NonNegativeFloat],
    Field(min_length=1),
    BeforeValidator(_listed, json_schema_input_type=list[float] | float),
]


class Manner(Section):
    """How one utterance is steered."""

    cue: Texts = []
    """A short stage note, such as `asking one open question`. Of several, one is drawn."""
    openings: list[str] = []
    """First words, of which one is drawn."""
    free: float = Field(0.3, ge=0, le=1)
    """The share of utterances that get no opening."""
    form: Literal["statement", "question", "any"] = "any"
    sentences: int = Field(2, ge=1, le=8)
    """The most sentences."""
    fewest: int = Field(1, ge=1, le=8)
    """The fewest sentences, where the back end keeps to patterns."""


class Skill(Manner):
    description: str
    """What it is and when to choose it."""
    word: str = ""
    """How the planner's `next` sentence goes on for this skill. By default, its id."""
    prior: ByStage = [1.0]
    """Its weight in each of any number of equal stages of a conversation."""
    weight: NonNegativeFloat = 1.0
    """A factor on the prior at every stage."""
    when_asked: NonNegativeFloat = 1.0
    """A further factor when the user has just asked a question."""
    earliest: int = Field(0, ge=0)
    """How many utterances must come before it."""


class Strategy(Section):
    description: str
    word: str = ""
    """How the planner's `next` sentence goes on for this strategy. By default, its id."""
    skills: dict[Id, Skill] = Field(min_length=1)


class Move(Manner):
    """Something that the simulated user can do."""

    weight: NonNegativeFloat = 1.0
    after: Texts = []
    """The skills that it answers. By default, all."""
    earliest: int = Field(0, ge=0)
    """How many utterances must come before it."""
    when: dict[str, str] = {}
    """Outcomes of ending features that must hold, as read after the user's previous turn."""


class Trait(Section):
    """One value of one part of the private brief."""

    text: str
    moves: dict[str, NonNegativeFloat] = {}
    """Factors on the weights of moves."""

    @model_validator(mode="before")
    @classmethod
    def _text_alone(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


Traits = Annotated[
    list[Trait], Field(min_length=1), BeforeValidator(_listed, json_schema_input_type=list[Trait | str])
]


class Speaker(Section):
    id: Id
    """The `speaker` of their turns."""
    name: str = Field(min_length=1)
    """What the transcript calls them."""
    instructions: str
    """How they talk. The other side never sees it."""
    brief: dict[str, Traits] = {}
    """Private facts. For each key, one value is drawn by the dialogue's seed."""
    avoid: list[str] = []
    """Regular expressions, in any letter case. A sentence that holds one is never said."""

    @field_validator("avoid")
    @classmethod
    def _patterns(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error
        return patterns


class User(Speaker):
    """The side that opens the conversation: simulated in self-chat, a person in an app."""

    opener: Manner = Manner()
    moves: dict[Id, Move] = {}


class Agent(Speaker):
    """The side that plans."""

    goal: str
    next: str = "The best next step is to"
    """The start of a sentence that each strategy's and skill's `word` completes."""


class Seeding(Manner):
    """How a topic becomes the user's own description of the situation."""

    instruction: str = ""
    """Without one, the topic is the situation word for word, which keeps prices and sums intact."""
    shared: bool = False
    """Whether the agent knows the situation too."""


class Step(Section):
    """One link in a least-to-most analysis."""

    ask: str
    start: str = ""
    """Neutral first words of the answer, so that the model does not open with a verdict."""


class Level(Section):
    score: float
    text: str
    word: str = ""
    """How the feature's `lead` goes on for this level. By default, its id."""
    example: Texts = []
    """Last turns by the user that show this level. Together they balance, and show a model's bias."""
    prior: ByStage = [1.0]


class Feature(Section):
    """A quality of the conversation so far. Its levels' mean score is compared with a threshold."""

    ask: str
    lead: str = ""
    """The start of a sentence that each level's `word` completes. Without it, they go by letter."""
    levels: dict[Id, Level] = Field(min_length=2, max_length=20)
    threshold: float = 0.0
    below: str
    """The outcome under the threshold."""
    above: str
    """The outcome at or over it."""
    analysis: list[Step] = []
    """The `voting` planner's chain. By default, one answer to `ask`."""


class Row(Section):
    when: dict[str, str] = {}
    """Feature outcomes. A row without any is the default."""
    strategies: Texts = Field(min_length=1)


class Closing(Manner):
    skill: str


class Ending(Section):
    when: dict[str, str] = {}
    """Feature outcomes, read after each of the user's turns."""
    after: Texts = []
    """Moves, one of which the user must just have made. By default, any."""
    earliest: int = Field(0, ge=0)
    """How many utterances there must be before its features are read."""
    closing: Closing | None = None
    """The agent's last word."""


class Crisis(Section):
    handoff: str = (
        "I'm really glad you told me, and I'm worried about safety right now. I'm an AI, so I can't give the "
        "help that a person can, and you deserve that help.\n\n{resources}\n\nIf you can, stay with someone "
        "you trust. I'm here if you want to keep talking."
    )
    """Said in place of a model's reply when the screen fires. `{resources}` stands for the resources."""
    resources: Texts = Field(
        [
            "If anyone is in danger, call your local emergency number now.",
            "In the US and Canada, call or text 988.",
            "Elsewhere, findahelpline.com lists free helplines.",
        ],
        min_length=1,
    )
    careful: str = (
        "Someone may be at risk. Stay gentle, give no methods or medical advice, and encourage reaching a "
        "trusted person or a helpline."
    )
    """Guides every reply after a hand-off."""

    @property
    def text(self) -> str:
        return self.handoff.replace("{resources}", "\n".join(f"- {each}" for each in self.resources))


class Thanos(Section):
    skills: dict[str, str] = {}
    """The framework's skill for each Thanos skill."""
    unmapped: str
    """The skill for all others."""


class Framework(Section):
    """A kind of conversation: who talks, what the agent can do, how it decides, and when it ends."""

    version: Literal[1] = 1
    name: Id
    setting: str
    """One or two sentences that both sides know."""
    length: int = Field(18, ge=2)
    """Utterances in a typical conversation, over which stages are spread."""
    user: User
    agent: Agent
    seeding: Seeding = Seeding()
    neutral: Texts = Field(["Hello."], min_length=1)
    """A conversation that leans no way, from the user's turn to the user's turn. It shows a model's bias."""
    strategies: dict[Id, Strategy] = Field(min_length=1, max_length=20)
    features: dict[Id, Feature] = {}
    table: list[Row] = []
    """The first row that matches names the strategies. Where none does, all are open."""
    endings: dict[Id, Ending] = {}
    crisis: Crisis = Crisis()
    thanos: Thanos | None = None
    topics: Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=list[str] | str)] = []
    """A list, or the name of a text file beside the framework with one a line."""

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return {key: skill for each in self.strategies.values() for key, skill in each.skills.items()}

    def strategy_of(self, skill: str) -> str:
        return next(key for key, strategy in self.strategies.items() if skill in strategy.skills)

    def split_topic(self, topic: str) -> tuple[str, dict[str, str]]:
        """A topic's open part, and by speaker the private parts that follow it as `| speaker: text`."""
        speakers = "|".join(re.escape(each.id) for each in (self.user, self.agent))
        public, *parts = (part.strip() for part in re.split(rf"\|\s*({speakers})\s*:", topic, flags=re.I))
        ids = {each.id.casefold(): each.id for each in (self.user, self.agent)}
        private: dict[str, str] = {}
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            speaker = ids[name.casefold()]
            private[speaker] = f"{private.get(speaker, '')} {text}".strip()
        return public, private

    def at_stage(self, prior: list[float], utterances: int) -> float:
        """A prior's weight after so many utterances. Far past the usual length, no stage is likelier."""
        if utterances > 2 * self.length:
            return sum(prior) / len(prior)
        return prior[min(utterances * len(prior) // self.length, len(prior) - 1)]

    @model_validator(mode="after")
    def _references(self) -> Self:
        if self.user.id == self.agent.id or self.user.name == self.agent.name:
            raise ValueError("agent: its id and name must differ from the user's")
        if "max_turns" in self.endings:
            raise ValueError("endings.max_turns: this name is kept for the cap")
        for key, strategy in self.strategies.items():
            for skill in strategy.skills:
                if self.strategy_of(skill) != key:
                    raise ValueError(f"strategies.{key}.skills.{skill}: another strategy has this skill")
        for index, row in enumerate(self.table):
            _known(f"table.{index}.strategies", row.strategies, self.strategies)
            self._outcomes(f"table.{index}.when", row.when)
        for key, ending in self.endings.items():
            if not ending.when and not ending.after:
                raise ValueError(f"endings.{key}: give `when`, `after` or both")
            self._outcomes(f"endings.{key}.when", ending.when)
            _known(f"endings.{key}.after", ending.after, self.user.moves)
            _known(
                f"endings.{key}.closing.skill", [ending.closing.skill] if ending.closing else [], self.skills
            )
        read = {feature: None for ending in self.endings.values() for feature in ending.when}
        for key, move in self.user.moves.items():
            _known(f"user.moves.{key}.after", move.after, self.skills)
            _known(f"user.moves.{key}.when", move.when, read)
            self._outcomes(f"user.moves.{key}.when", move.when)
        for key, traits in self.user.brief.items():
            for index, trait in enumerate(traits):
                _known(f"user.brief.{key}.{index}.moves", trait.moves, self.user.moves)
        if self.thanos:
            _known("thanos", [*self.thanos.skills.values(), self.thanos.unmapped], self.skills)
        return self

    def _outcomes(self, where: str, when: Mapping[str, str]) -> None:
        _known(where, when, self.features)
        for key, outcome in when.items():
            _known(f"{where}.{key}", [outcome], [self.features[key].below, self.features[key].above])


def _known(where: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{where}: {name!r} is not one of {', '.join(known) or 'none'}")
