"""Blinded, shuffled tasks. What each one shows is written in a key, which raters never see."""

import hashlib
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from tactful.corpora.files import json_records, read_text
from tactful.dialogue import Dialogue, Record, Turn
from tactful.documents import validated
from tactful.errors import InputError
from tactful.eval.rubric import Rubric, blinded
from tactful.eval.study import Study

Kind = Literal["pairwise", "likert", "skill"]
KEY, TASKS, CONFIG = "key.json", "tasks.json", "config.xml"
SIDES = ["Left", "Right", "Tie"]


class Shown(Record):
    corpus: str
    dialogue: str
    skill: str | None = None
    """For a skill task, the label of the turn that came next."""


class Ask(Record):
    text: str
    choices: list[str]


class Key(Record):
    format_version: Literal[1] = 1
    kind: Kind
    corpora: list[str]
    questions: dict[str, Ask]
    tasks: dict[str, list[Shown]]
    """By task id, what is shown, from left to right."""


class _Panel(NamedTuple):
    origin: Shown
    turns: list[Turn]
    responder: str


def write_tasks(study: Study, kind: Kind, rubric: Rubric, out: Path) -> Key:
    """`study.count` tasks for each corpus, or that many pairs."""
    if taken := [name for name in (KEY, TASKS, CONFIG) if (out / name).exists()]:
        raise InputError(
            f"{out / taken[0]} exists, and results cannot be read without it. Choose another --out."
        )
    rng = random.Random(study.seed)
    tasks = list({"pairwise": _pairs, "likert": _singles, "skill": _cuts}[kind](study, rubric, rng))
    rng.shuffle(tasks)
    data, origins = [], {}
    for number, panels in enumerate(tasks):
        shown: dict[str, Any] = {
            name: [line._asdict() for line in blinded(panel.turns, panel.responder)]
            for name, panel in zip(_fields(kind), panels, strict=True)
        }
        # From the content, so that results cannot be read with the key of other tasks.
        id = "t" + hashlib.sha256(json.dumps([number, shown]).encode()).hexdigest()[:11]
        data.append({"data": {"item": id, **shown}})
        origins[id] = [panel.origin for panel in panels]
    names = [corpus.name for corpus in study.corpora]
    key = Key(kind=kind, corpora=names, questions=_questions(study, kind, rubric), tasks=origins)
    out.mkdir(parents=True, exist_ok=True)
    (out / TASKS).write_text(json.dumps(data, ensure_ascii=False, indent=1), "utf-8")
    (out / CONFIG).write_text(_config(key), "utf-8")
    (out / KEY).write_text(key.model_dump_json(indent=1, exclude_none=True), "utf-8")
    return key


def read_key(folder: Path) -> Key:
    path = folder / KEY
    records = json_records(read_text(path), path)
    return validated(Key, records[0].value if records else {}, path)


def _fields(kind: Kind) -> list[str]:
    return ["left", "right"] if kind == "pairwise" else ["dialogue"]


def _whole(study: Study, rubric: Rubric, side: int, dialogue: Dialogue) -> _Panel:
    corpus = study.corpora[side]
    return _Panel(
        Shown(corpus=corpus.name, dialogue=dialogue.id),
        dialogue.turns,
        rubric.responder(dialogue, corpus.speaker),
    )


def _pairs(study: Study, rubric: Rubric, rng: random.Random) -> Iterator[list[_Panel]]:
    """Each corpus is on the left in half of the pairs."""
    start = rng.randrange(2)
    for number, pair in enumerate(study.pairs(), start):
        yield [_whole(study, rubric, side, pair[side]) for side in (number % 2, 1 - number % 2)]


def _singles(study: Study, rubric: Rubric, rng: random.Random) -> Iterator[list[_Panel]]:
    for side, corpus in enumerate(study.corpora):
        for dialogue in corpus.sample(study.count, study.seed):
            yield [_whole(study, rubric, side, dialogue)]


def _cuts(study: Study, rubric: Rubric, rng: random.Random) -> Iterator[list[_Panel]]:
    """Dialogues cut before a labelled reply, with the skills as evenly spread as the corpus allows."""
    for corpus in study.corpora:
        places: dict[str | None, list[tuple[Dialogue, int]]] = {skill: [] for skill in study.planned_skills}
        for dialogue in corpus.dialogues:
            for at, turn in enumerate(dialogue.turns[1:], 1):
                if turn.skill in places and turn.speaker == corpus.speaker != dialogue.turns[at - 1].speaker:
                    places[turn.skill].append((dialogue, at))
        ranked = [pair for each in places.values() for pair in enumerate(rng.sample(each, len(each)))]
        if not ranked:
            raise InputError(f"{corpus.name} has no reply with a skill label, so it gives no skill tasks.")
        for _, (dialogue, at) in sorted(ranked, key=lambda pair: pair[0])[: study.count]:
            origin = Shown(corpus=corpus.name, dialogue=dialogue.id, skill=dialogue.turns[at].skill)
            yield [_Panel(origin, dialogue.turns[:at], corpus.speaker)]


def _questions(study: Study, kind: Kind, rubric: Rubric) -> dict[str, Ask]:
    if kind == "skill":
        return {"skill": Ask(text="Which skill should the responder use next?", choices=study.planned_skills)}
    return {
        name: Ask(text=f"Of which {rubric.noun} is this more true? {criterion.statement}", choices=SIDES)
        if kind == "pairwise"
        else Ask(
            text=f"How true is this of the {rubric.noun}? {criterion.statement}",
            choices=[f"{number}. {level}" for number, level in enumerate(criterion.levels, 1)],
        )
        for name, criterion in rubric.criteria.items()
    }


def field_of(question: str) -> str:
    """A question's name in Label Studio, where it must differ from every other name."""
    return f"rate_{question}"


def literal(text: str) -> str:
    """Label Studio reads `$name` as a variable and has no escape, so a wide dollar sign stands in."""
    return text.replace("$", "\N{FULLWIDTH DOLLAR SIGN}")


def _config(key: Key) -> str:
    add, fields = ElementTree.SubElement, _fields(key.kind)
    root = ElementTree.Element("View")
    panels = add(root, "View", style="display: flex; gap: 2em")
    for name in fields:
        panel = add(panels, "View", style="flex: 1; max-height: 60vh; overflow: auto")
        add(panel, "Header", value=name.capitalize())
        add(
            panel,
            "Paragraphs",
            name=name,
            value=f"${name}",
            layout="dialogue",
            nameKey="author",
            textKey="text",
        )
    for name, ask in key.questions.items():
        add(root, "Header", value=literal(ask.text))
        choices = add(
            root, "Choices", name=field_of(name), toName=fields[0], choice="single-radio", showInline="true"
        )
        for choice in ask.choices:
            add(choices, "Choice", value=literal(choice))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"
