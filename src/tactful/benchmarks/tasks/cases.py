"""Corpora become test cases: a history that ends with the user, and the reply that a person gave."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest

from tactful.benchmarks.tasks.definitions import TASKS, Task
from tactful.corpora.files import key
from tactful.corpora.speakers import lead_speaker
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.eval.overlap import words
from tactful.seeds import derive

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Case:
    dialogue: Dialogue
    """With the task's names for the two sides, which alternate."""
    at: int
    """Where the reply stands among its turns."""

    @property
    def id(self) -> str:
        return f"{self.dialogue.id}:{self.at}"

    @property
    def history(self) -> list[Turn]:
        return self.dialogue.turns[: self.at]

    @property
    def said(self) -> Turn:
        """The user's turn that is to be answered."""
        return self.dialogue.turns[self.at - 1]

    @property
    def reference(self) -> Turn:
        return self.dialogue.turns[self.at]

    def answered(self, reply: Turn) -> Dialogue:
        return Dialogue(id=self.id, topic=self.dialogue.topic, turns=[*self.history, reply])


def by_task(
    dialogues: Sequence[Dialogue], task: str | None, speaker: str | None
) -> dict[str, list[Dialogue]]:
    """Each task's dialogues, with its names for the sides and without copies."""
    if task is not None and task not in TASKS:
        raise InputError(f"Unknown task {task!r}. Choose from {', '.join(TASKS)}.")
    implied = {each.corpus: each.id for each in TASKS.values()}
    groups: dict[str, list[Dialogue]] = {}
    for dialogue in dialogues:
        if not (name := task or implied.get(str(dialogue.meta.get("corpus")))):
            raise InputError(
                f"The format of dialogue {dialogue.id} implies no task. Give --task: {', '.join(TASKS)}."
            )
        groups.setdefault(name, []).append(dialogue)
    return {name: _without_copies(_two_sided(TASKS[name], group, speaker)) for name, group in groups.items()}


def _two_sided(task: Task, dialogues: Sequence[Dialogue], speaker: str | None) -> Iterator[Dialogue]:
    known = any(key(turn.speaker) in task.speakers for each in dialogues for turn in each.turns)
    agents = task.speakers if known and not speaker else [key(lead_speaker(dialogues, speaker))]
    if not known and not speaker:
        log.info("%s: the models answer as '%s'. --speaker chooses another side.", task.id, agents[0])
    for dialogue in dialogues:
        spoken = (turn for turn in dialogue.turns if turn.text.strip())
        turns = []
        for is_agent, run in groupby(spoken, lambda turn: key(turn.speaker) in agents):
            parts = list(run)
            side, text = task.agent if is_agent else task.user, " ".join(part.text for part in parts)
            turns.append(Turn(speaker=side, text=text, skill=parts[-1].skill, meta=parts[-1].meta))
        if any(turn.speaker == task.agent for turn in turns[1:]):
            yield dialogue.model_copy(update={"turns": turns})


def _wording(dialogue: Dialogue) -> str:
    return "".join("".join(words(turn.text)) or turn.text for turn in dialogue.turns)


def _without_copies(dialogues: Iterator[Dialogue]) -> list[Dialogue]:
    """Releases of one corpus overlap. A dialogue that only repeats another, or its start, is left out."""
    given = list(dialogues)
    ordered = sorted((_wording(dialogue), -at) for at, dialogue in enumerate(given))
    copies = {-at for (text, at), (following, _) in pairwise(ordered) if following.startswith(text)}
    if copies:
        log.info(
            "Left out %d dialogues that repeat another; the first: %s.", len(copies), given[min(copies)].id
        )
    return [dialogue for at, dialogue in enumerate(given) if at not in copies]


def cases_of(task: Task, dialogue: Dialogue) -> list[Case]:
    return [Case(dialogue, at) for at, turn in enumerate(dialogue.turns) if at and turn.speaker == task.agent]


def sample(task: Task, dialogues: Sequence[Dialogue], count: int, seed: int) -> list[Case]:
    """One case from every dialogue before a second from any. A larger count only adds to a smaller one."""
    chosen = sorted(dialogues, key=lambda dialogue: derive(seed, dialogue.id))[:count]
    shuffled = [sorted(cases_of(task, each), key=lambda case: derive(seed, case.id)) for each in chosen]
    return [case for lap in zip_longest(*shuffled) for case in lap if case][:count]


def similar_examples(
    task: Task, cases: Sequence[Case], pool: Sequence[Dialogue], shots: int
) -> list[list[Case]]:
    """For each case, the `shots` cases of `pool` whose context is most like its own, best first.

    The case's reply plays no part in the likeness. Its dialogue gives no example, nor does any dialogue that
    holds the same exchange, since that may be an edited copy.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not shots:
        return [[] for _ in cases]
    candidates = [case for dialogue in pool for case in cases_of(task, dialogue)]
    holders: dict[tuple[str, ...], set[str]] = {}
    for each in candidates:
        holders.setdefault(_exchange(each), set()).add(_origin(each))
    vectorizer = TfidfVectorizer(analyzer=_terms, sublinear_tf=True)
    vectors = vectorizer.fit_transform(candidates)
    chosen = []
    for case in cases:
        barred = {_origin(case), *holders.get(_exchange(case), ())}
        likeness = (vectors @ vectorizer.transform([case]).T).toarray().ravel()
        best: list[Case] = []
        for at in (-likeness.round(9)).argsort(kind="stable"):
            if _origin(candidates[at]) not in barred:
                best.append(candidates[at])
            if len(best) == shots:
                break
        else:
            raise InputError(
                f"{task.id}: only {len(best)} examples for {case.id} lie outside its own dialogue, and "
                f"--shots asks for {shots}. Lower --shots, or add dialogues with --examples."
            )
        chosen.append(best)
    return chosen


def _origin(case: Case) -> str:
    """Its dialogue's id, without the `#2` that the second of two with one id gets on loading."""
    return re.sub(r"#\d+$", "", case.dialogue.id)


def _exchange(case: Case) -> tuple[str, ...]:
    return (*words(case.said.text), "|", *words(case.reference.text))


def _terms(case: Case) -> list[str]:
    """The last turn's words and word pairs, and the words of the turn before it."""
    last = ["<start>", *words(case.said.text)]
    before = words(case.dialogue.turns[case.at - 2].text) if case.at > 1 else ["<nothing>"]
    return [*last, *map(" ".join, pairwise(last)), *(f"before {word}" for word in before)]
