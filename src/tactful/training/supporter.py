"""Fine-tunes a model on planned dialogues, so that it writes a skill's cue and the reply in one pass."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from tactful.assemble import Assembly
from tactful.corpora import load
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.eval.intervals import ratio
from tactful.frameworks import Framework
from tactful.models import Model
from tactful.models.card import Card
from tactful.policies.one_pass import KIND
from tactful.prompts import one_line
from tactful.prompts.view import View
from tactful.runs import progress_bar
from tactful.training.lora import Encoder, Example, Tuner, tuned
from tactful.training.presets import Recipe
from tactful.training.saved import origin, write_card
from tactful.training.targets import sample

CARRIED_TURNS = 3
"""A dialogue too long for one example goes on in the next, which begins with so many turns of context."""

log = logging.getLogger(__name__)


def train_supporter(
    sources: Sequence[str],
    out: Path,
    recipe: Recipe,
    assembly: Assembly,
    count: int | None = None,
    held_out: Sequence[Dialogue] = (),
) -> Card | None:
    """The card of the adapter in `out`; None in all but the first process of `accelerate launch`."""
    framework, seed = assembly.framework, assembly.settings.seed
    _check_cues(framework)
    corpora = {source: load(source) for source in sources}
    dialogues = [each for corpus in corpora.values() for each in corpus if _planned(each, framework)]
    if not dialogues:
        raise InputError(
            f"No {framework.agent.id} turn in {', '.join(sources)} has a skill of the {framework.name} "
            "framework. Train on a run of `tactful generate`, with the same --framework."
        )
    dialogues = sample(dialogues, count, seed)
    encoder = Encoder(recipe.model)
    view = View(framework, framework.agent, cast(Model, encoder), assembly.prompts, 10**9, 0)
    examples = [
        each for dialogue in dialogues for each in passages(dialogue, view, encoder, recipe.max_tokens)
    ]
    tests = [list(passages(each, view, encoder, recipe.max_tokens, words_only=True)) for each in held_out]
    if held_out and not any(tests):
        raise InputError(f"--held-out has no turn by {framework.agent.id!r}.")
    log.info("Training %s on %d passages of %d dialogues.", recipe.model, len(examples), len(dialogues))
    with tuned(KIND, recipe, examples, out, seed) as tuner:
        if not tuner:
            return None
        details = {"framework": framework.name, "dialogues": len(dialogues), **tuner.summary()}
        card = Card(kind=KIND, origins=[origin(*each) for each in corpora.items()], details=details)
        write_card(out, card)  # now, since scoring takes long and an adapter with no card plans nothing
        if held_out:
            scored = details | {"held_out": _before_and_after(tuner, tests)}
            card = card.model_copy(update={"details": scored})
            write_card(out, card)
    return card


def _check_cues(framework: Framework) -> None:
    cues = [cue for skill in framework.skills.values() for cue in set(skill.cue)]
    for key, skill in framework.skills.items():
        if not skill.cue or any(cues.count(cue) > 1 for cue in skill.cue):
            raise InputError(f"The {framework.name} framework: {key} needs a cue that no other skill has.")


def _planned(dialogue: Dialogue, framework: Framework) -> bool:
    return any(
        turn.speaker == framework.agent.id and turn.skill in framework.skills for turn in dialogue.turns
    )


def passages(
    dialogue: Dialogue, view: View, encoder: Encoder, limit: int, words_only: bool = False
) -> Iterator[Example]:
    """The dialogue as the agent sees it, in examples of at most `limit` tokens.

    The loss is on each planned line, cue and words; with `words_only`, on the words of each of its turns.
    """
    turns = [_cued(turn, view.framework, at) for at, turn in enumerate(dialogue.turns) if turn.text.strip()]
    brief = dialogue.meta.get("agent_brief")

    def text(start: int, end: int) -> str:
        return encoder.render(view.of(turns[start:end], brief))

    def fits(start: int, end: int) -> bool:
        return encoder.count_tokens(text(start, end)) <= limit

    start, end = 0, 0
    spans: list[tuple[int, int]] = []
    for at, turn in enumerate(turns):
        if turn.speaker != view.speaker.id or not (words_only or turn.skill in view.framework.skills):
            continue
        if not fits(start, at + 1):
            if spans:
                yield encoder.example(text(start, end), spans)
            spans, start = [], next((s for s in range(max(at - CARRIED_TURNS, 0), at) if fits(s, at + 1)), at)
            if not fits(start, at + 1):
                raise InputError(
                    f"{dialogue.id}, turn {at + 1} alone passes {limit} tokens. Raise --max-tokens."
                )
        whole, end = text(start, at + 1), at + 1
        line = len(text(start, at))
        spans.append((max(whole.rfind(one_line(turn.text)), line) if words_only else line, len(whole)))
    if spans:
        yield encoder.example(text(start, end), spans)


def _cued(turn: Turn, framework: Framework, at: int) -> Turn:
    """People's turns have a skill, but no cue."""
    if turn.meta.get("cue") or turn.skill not in framework.skills:
        return turn
    cues = framework.skills[turn.skill].cue
    return turn.model_copy(update={"meta": {"cue": cues[at % len(cues)]}})


def _before_and_after(tuner: Tuner, tests: Sequence[Sequence[Example]]) -> dict[str, Any]:
    """Nats a token, with intervals by dialogue."""
    tokens = [sum(example.targets for example in dialogue) for dialogue in tests]
    before, after = [], []
    with progress_bar(len(tests), "held-out dialogues") as advance:
        for dialogue in tests:
            before.append(sum(tuner.loss(example, adapted=False) for example in dialogue))
            after.append(sum(tuner.loss(example, adapted=True) for example in dialogue))
            advance()
    change = [new - old for old, new in zip(before, after, strict=True)]
    losses = {"before": ratio(before, tokens), "after": ratio(after, tokens), "change": ratio(change, tokens)}
    return {"tokens": sum(tokens)} | {name: loss.model_dump() for name, loss in losses.items() if loss}
