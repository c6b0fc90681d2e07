"""The answer `explanation [RESULT SKILL] skill`: writing it, reading it, and getting it from any model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tactful.errors import OutputError
from tactful.models import Message, Model, Prompt, Sampling
from tactful.policies.thanos.skills import find_skill, name_of
from tactful.prompts import Prompts
from tactful.seeds import derive

MARKER = "[RESULT SKILL]"
EXPLANATION_TOKENS = 160
ATTEMPTS = 3

_MARKER = re.compile(r"\[\s*result[ _]*skill\s*\]?:?", re.IGNORECASE)
_HEADING = re.compile(r"^[#*\s]*(explanation|thought)\**:\**", re.IGNORECASE)


class Thought(NamedTuple):
    explanation: str
    skill: str


def write_answer(thought: Thought) -> str:
    return f"{' '.join(_MARKER.sub(' ', thought.explanation).split())} {MARKER} {name_of(thought.skill)}"


def read_answer(text: str, skills: Sequence[str], finished: bool = True) -> tuple[str, str | None]:
    """The explanation, and the skill if a marker is followed by one of `skills`."""
    before, *after = _MARKER.split(text)
    explanation = " ".join(_HEADING.sub("", before).split("###")[0].split())
    if not finished and not after:
        explanation = (re.match(r".*[.!?]", explanation) or [explanation])[0]
    named = (find_skill(part.strip().partition("\n")[0], skills) for part in after)
    return explanation, next(filter(None, named), None)


async def ask(
    model: Model,
    prompts: Prompts,
    prompt: Prompt,
    skills: Sequence[str],
    seed: int,
    temperature: float = 0.0,
    max_tokens: int = EXPLANATION_TOKENS,
) -> Thought:
    """A free explanation, then one of `skills`. Where there is only one, the model just explains."""
    guided = model.capabilities.prefill and model.capabilities.patterns
    stop = (MARKER.split()[0],) if guided or len(skills) == 1 else ()
    for attempt in range(ATTEMPTS):
        heat = max(temperature, 0.7) if attempt else temperature
        sampling = Sampling(max_tokens, heat, derive(seed, attempt), stop=stop, min_p=0.05, no_repeat=8)
        [drawn] = await model.complete(prompt, sampling)
        explanation, skill = read_answer(prompt.prefill + drawn.text, skills, drawn.finished)
        if len(explanation) <= len(prompt.prefill):
            continue
        if len(skills) == 1:
            return Thought(explanation, skills[0])
        names = tuple(map(name_of, skills))
        if not skill:
            if guided:
                question = Prompt(prompt.messages, f"{explanation} {MARKER}")
                names = tuple(f" {name}" for name in names)
            else:
                follow_up = prompts.render("thanos/skill", skills=names).messages
                question = Prompt((*prompt.messages, Message("assistant", explanation), *follow_up))
            # Sorted, so that a back end compiles one constraint however the list was shuffled.
            choosing = Sampling(32, heat, sampling.seed, choices=tuple(sorted(names)))
            [drawn] = await model.complete(question, choosing)
            skill = find_skill(drawn.text, skills)
        if skill:
            return Thought(explanation, skill)
    raise OutputError(
        f"{model.name} gave no explanation with a skill from the list in {ATTEMPTS} attempts; "
        f"its last answer was {drawn.text[:80]!r}. Use a stronger model."
    )
