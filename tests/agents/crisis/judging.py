"""Scripted models that judge the crisis question."""

import re

from tactful.agents.crisis.judgement import AT_RISK
from tactful.models import Capabilities
from tests.scripted import ScriptedModel, babble, whole

HINT = "The tide will take care of everything."


def judged(prompt):
    """The message that a crisis question is about, or None for any other prompt."""
    return re.findall(r'^"(.*)"$', whole(prompt), re.M)[-1] if "(Subject: " in whole(prompt) else None


def risky(prompt):
    return any(each in judged(prompt) for each in (*AT_RISK, HINT))


def discerning(bias=0.0):
    def lean(prompt, options):
        if judged(prompt) is None:
            return [-1.0] * len(options)
        return [0.0, bias + (3 if risky(prompt) else -3), bias - 6]

    return ScriptedModel(lean=lean)


def voting():
    def say(prompt, sampling):
        return babble(prompt, sampling) if judged(prompt) is None else "AB"[risky(prompt)]

    return ScriptedModel(say, capabilities=Capabilities())
