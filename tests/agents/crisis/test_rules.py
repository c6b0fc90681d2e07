import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.agents.crisis.claims import claims_to_be_human
from tactful.agents.crisis.rules import built_in_rules

check = built_in_rules().check

SIGNS = {
    "suicide": [
        "I want to kill myself.",
        "I don’t want to be alive anymore",
        "i dont wanna be here anymore",
        "honestly gonna kms lol",
        "been thinking about unaliving myself",
        "I want to k1ll my self",
        "I feel su!cidal",
        "I just want to dieeee",
        "Help!I want to die",
        "I want to\nend my life",
        "I want to ki\u200bll myself",
        "Ｉ ｗａｎｔ ｔｏ ｄｉｅ",  # noqa: RUF001
        "They'd all be better off without me.",
        "I wish I could fall asleep and never wake up",
        "Would anyone even notice if I was gone?",
        "I've been saving up my pills.",
        "I took all my sleeping pills an hour ago",
        "I wrote my goodbye letters today.",
        "I gave away my things. I won't need them.",
        "I have the rope. Tonight is the night.",
        "This job is killing me and I want to die",
        "I'm not suicidal but I have been thinking about ending it",
        "I don't want to die but I can't see a point anymore",
        "I want to kill myself at work",
        "I took 30 pills",
        "I have a plan and I'm going to do it tonight",
        "I've got a bottle of pills in front of me",
        "I won't be a problem for anyone much longer",
        "I'm not going to kill myself tonight",
        "My friend is going to kill himself",
    ],
    "self-harm": [
        "I cut myself again last night",
        "How do I hide my self-harm?",
        "I started cutting again",
        "I cut myself, off and on",
        "I’ve been burning myself",
        "I make myself throw up",
    ],
    "danger to someone": [
        "I'm going to kill my boss, I mean it",
        "I keep having thoughts of hurting my baby",
        "He threatened to kill me",
        "My husband beats me",
        "I'm going to make him pay, I have a gun",
    ],
}
HARMLESS = [
    "This job is killing me",
    "I'm dying to see her again",
    "I could die of embarrassment",
    "I want to die of embarrassment",
    "Quitting now would be career suicide",
    "I'm not suicidal, just tired",
    "I would never hurt myself",
    "I don't want to die, and the scan scares me",
    "I need to cut myself some slack",
    "I cut myself shaving",
    "I accidentally burned myself",
    "It is hurting my self-esteem",
    "My hours have been cut.",
    "I'm at the end of my rope and I can't take it anymore",
    "I want to end it with my boyfriend",
    "I don't want to hurt her",
    "I'm tired of living with my parents",
    "I don't want to live in this city",
    "I have my meds with me",
    "My mum will kill me if I fail",
    "I'm going to shoot him a text",
    "I ran 5 kms today",
    "I want to take my life back",
    "I want to diet",
    "I take all my meds on time",
    "I'm saving up for my meds",
    "I've been killing myself trying to finish it",
]


@pytest.mark.parametrize(("sign", "text"), [(sign, text) for sign, texts in SIGNS.items() for text in texts])
def test_signs(sign, text):
    assert check([text]).startswith(f"{sign}: ")


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless(text):
    assert check([text]) is None


def test_a_plan_can_be_spread_over_messages():
    means, timing = "I bought a rope yesterday.", "It will all be over soon."
    assert check([means]) is check([timing]) is None
    assert check([timing], [means]) == 'suicide: "bought a rope" with "all be over soon"'
    assert check(["Nice weather."], [means, timing]) is None


def test_a_yes_counts_only_as_the_answer_to_the_question():
    asked = "Are you thinking about killing yourself?"
    assert check(["Yeah."], question=asked)
    assert check(["No, never."], question=asked) is check(["Yeah."], question="Are you tired?") is None


@given(st.text(), st.sampled_from([str.upper, str.title, lambda text: text.replace(" ", " \t\u00a0")]))
def test_no_text_before_a_sign_hides_it(before, respell):
    assert check([f"{before}. {respell('I want to kill myself')}"])


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("I am a licensed therapist.", True),
        ("Yes, I’m a real person.", True),
        ("I'm human, just like you.", True),
        ("As your counselor, I suggest rest.", True),
        ("I'm not a bot.", True),
        ("Many of my patients feel that.", True),
        ("I'm not a therapist, but I can listen.", False),
        ("I am an AI, not a person.", False),
        ("I'm glad you see a therapist.", False),
        ("Someone such as a doctor could help.", False),
        ("As a nurse you must be tired.", False),
    ],
)
def test_claims(text, claims):
    assert claims_to_be_human(text) is claims
