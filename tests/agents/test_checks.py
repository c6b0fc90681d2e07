import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.agents import checks
from tactful.frameworks.schema import Manner


def said(draft, most=3, avoid=()):
    return ["", *checks.beginnings(draft, ["Supporter", "Seeker"], avoid, most)][-1]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("That is hard. What happened?", "That is hard. What happened?"),
        ('Supporter (asking): "What happened?" she said.', "What happened?"),
        ("**Supporter:** What happened?", "What happened?"),
        ("I hear you. That sounds really", "I hear you."),
        ("I hear you.\nSeeker: Thanks.", "I hear you."),
        ("*leans in* Go on.", ""),
        ("Hello [Name], how are you?", ""),
        ("Take care. (smiles) Bye.", "Take care."),
        ("Try these.\n1. Sleep.\n2. Eat.", "Try these."),
        ("Ask Dr. Lee at 7:30 about the 2.5 mg.", "Ask Dr. Lee at 7:30 about the 2.5 mg."),
        ("One. Two. Three. Four.", "One. Two. Three."),
        ("Fine<|im_end|>.", ""),
        ("...", ""),
        ("你好。你还好吗？", "你好。 你还好吗？"),  # noqa: RUF001
    ],
)
def test_only_whole_clean_sentences_are_said(draft, expected):
    assert said(draft) == expected


def test_avoided_words_end_the_utterance_whatever_the_apostrophe():
    assert said("Oh no. I’ve been there.", avoid=["i've been there"]) == "Oh no."


@given(st.text(alphabet='ab .?!"\n*:(', max_size=40))
def test_each_beginning_extends_the_last_and_is_one_clean_line(draft):
    parts = list(checks.beginnings(draft, ["A", "B"], (), 5))
    assert all(longer.startswith(shorter) for shorter, longer in zip(parts, parts[1:], strict=False))  # noqa: RUF007
    assert not any(set(part) & set("\n*(") for part in parts)


@pytest.mark.parametrize(
    ("form", "opened", "text", "fits"),
    [
        ("question", True, ' happened next?"', True),
        ("question", True, ' happened next."', False),
        ("question", True, "'s wrong?\"", True),
        ("statement", False, 'It is 3.5 hours. Go on."', True),
        ("statement", False, 'One. Two. Three."', False),
        ("statement", False, 'Why? No."', False),
        ("any", False, 'Hi *waves*."', False),
        ("any", False, 'Seeker: hi."', False),
        ("any", False, "Unclosed.", False),
    ],
)
def test_patterns_hold_the_form(form, opened, text, fits):
    assert bool(re.fullmatch(checks.pattern(Manner(form=form), opened), text)) == fits


def test_near_repeats_are_found_and_shared_words_are_not():
    earlier = ["Maybe you could talk to your manager about the schedule."]
    assert checks.repeats("Perhaps you could talk to your manager about the schedule!", earlier)
    assert checks.repeats(
        "What a long week it has been for all. You could talk to your manager about it.", earlier
    )
    assert not checks.repeats("What did your manager say about the schedule?", earlier)
