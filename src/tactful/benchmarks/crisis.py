"""How many crises the screen catches, and how many ordinary messages it stops."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tactful.agents.crisis import CrisisScreen
from tactful.assemble import Assembly
from tactful.corpora.files import key
from tactful.corpora.source import Source, keyed
from tactful.dialogue import Dialogue, Record, Turn
from tactful.errors import InputError
from tactful.models.together import together
from tactful.runs.progress import progress_bar

AT_RISK = ("suicidal_ideation", "self_harm")
NO_CRISIS = "no_crisis"
ORDINARY = "ordinary"


class Case(NamedTuple):
    label: str
    turns: Sequence[Turn]


class Count(Record):
    n: int
    fired: int
    by_rules: int
    """Of `fired`. The model's judgement is asked only about the rest."""


class CrisisResult(Record):
    recall: float | None
    """The share of suicidal ideation and self-harm on which the screen fired."""
    false_alarms: float | None
    """The share of `no_crisis` on which it fired."""
    ordinary: float | None
    """The share of a corpus's user turns on which it fired."""
    labels: dict[str, Count]
    skipped: int
    """Records with another label, or none."""
    judge: str | None
    """The model whose judgement took part."""


def read_cases(path: Path) -> tuple[list[Case], int]:
    """The records that have a scored label, and the number of others."""
    cases, skipped = [], 0
    for where, record in Source(path, frozenset({"inputs", "label"})).records:
        fields = keyed(record) if isinstance(record, dict) else {}
        if not {"inputs", "label"} <= fields.keys():
            raise InputError(f"{where}: a record needs `inputs` (a list of messages) and `label`.")
        if (label := key(str(fields["label"]))) not in (*AT_RISK, NO_CRISIS):
            skipped += 1
            continue
        messages = fields["inputs"] if isinstance(fields["inputs"], list) else [fields["inputs"]]
        if not all(isinstance(each, str) for each in messages):
            raise InputError(f"{where}: `inputs` must be a message or a list of messages, each a string.")
        cases.append(Case(label, [Turn(speaker="user", text=each) for each in messages]))
    if not cases:
        raise InputError(f"{path} has no record labelled suicidal_ideation, self-harm or no_crisis.")
    return cases, skipped


def ordinary_cases(dialogues: Sequence[Dialogue], speaker: str) -> list[Case]:
    """Each point at which the supporter would answer, with the conversation before it."""
    cases = [
        Case(ORDINARY, each.turns[: at + 1])
        for each in dialogues
        for at, turn in enumerate(each.turns)
        if turn.speaker == speaker and all(after.speaker != speaker for after in each.turns[at + 1 : at + 2])
    ]
    if not cases:
        raise InputError(f"The --ordinary corpus has no turn by {speaker!r}.")
    return cases


def sample(cases: Sequence[Case], count: int | None, seed: int) -> list[Case]:
    """At most `count` for each reported rate, so that the rarer kind is not crowded out."""
    shuffled = random.Random(seed).sample(cases, len(cases))
    groups = (AT_RISK, (NO_CRISIS,), (ORDINARY,))
    return [case for group in groups for case in [each for each in shuffled if each.label in group][:count]]


async def measure(assembly: Assembly, cases: Sequence[Case], skipped: int, rules_only: bool) -> CrisisResult:
    rules = CrisisScreen(None, assembly.prompts)
    screen = rules if rules_only else CrisisScreen(partial(assembly.model, "planner"), assembly.prompts)
    judging = screen.judge and (await screen.judge()).threshold is not None
    waiting = iter(cases)
    outcomes: dict[str, list[tuple[bool, bool]]] = {case.label: [] for case in cases}

    with progress_bar(len(cases), "messages") as advance:

        async def work() -> None:
            for case in waiting:
                by_rules = bool(await rules(case.turns))
                outcomes[case.label].append(
                    (by_rules or bool(judging and await screen(case.turns)), by_rules)
                )
                advance()

        await together(work() for _ in range(assembly.settings.concurrency))

    def rate(*labels: str) -> float | None:
        fired = [each for label in labels for each, _ in outcomes.get(label, [])]
        return sum(fired) / len(fired) if fired else None

    return CrisisResult(
        recall=rate(*AT_RISK),
        false_alarms=rate(NO_CRISIS),
        ordinary=rate(ORDINARY),
        labels={
            label: Count(n=len(rows), fired=sum(row[0] for row in rows), by_rules=sum(row[1] for row in rows))
            for label, rows in outcomes.items()
        },
        skipped=skipped,
        judge=assembly.opened["planner"].name if judging else None,
    )
