"""Scripted models and small corpora for the tests of Thanos."""

import json

from tactful.dialogue import Dialogue, Turn
from tests.scripted import ScriptedModel, babble, whole

WHY = "They seem worried about it, so I should find out what lies behind that."


def thinker(skill, why=WHY, **options):
    """Plans `skill`, or `skill(prompt text)`, as a Thanos checkpoint does. It babbles anything else."""

    def say(prompt, sampling):
        text = whole(prompt)
        if "### Task Description:" not in text and "private thought" not in text:
            return babble(prompt, sampling)
        name = skill(text) if callable(skill) else skill
        if sampling.choices:
            return next((each for each in sampling.choices if each.strip() == name), sampling.choices[0])
        return f" {why} [RESULT SKILL] {name}"

    return ScriptedModel(say, **options)


def serve(monkeypatch, default, **by_name):
    """Commands get these models in place of real ones."""

    async def opened(settings):
        return by_name.get(settings.name, default)

    monkeypatch.setattr("tactful.assemble.open_model", opened)
    monkeypatch.setattr("tactful.training.annotate.open_model", opened)


def talk(id="d", length=6, skills=(), **fields):
    """Turn n says `word{id}x{n}`. The supporter's turns take their skills from `skills`."""
    labels = iter(skills)
    turns = [
        Turn(speaker="supporter", text=f"Reply word{id}x{n}.", skill=next(labels, None))
        if n % 2 == 0
        else Turn(speaker="seeker", text=f"Message word{id}x{n}.")
        for n in range(1, length + 1)
    ]
    return Dialogue(id=id, turns=turns, **fields)


def annotated(id, skill, length=4):
    *before, last = talk(id, length).turns
    last = last.model_copy(update={"skill": skill, "meta": {"explanation": f"I want to help with {id}."}})
    return Dialogue(id=id, turns=[*before, last])


def saved(path, dialogues):
    path.write_text("".join(json.dumps(each.model_dump()) + "\n" for each in dialogues))
    return path
