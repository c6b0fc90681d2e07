import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.benchmarks.tasks.cases import Case, by_task, sample, similar_examples
from tactful.benchmarks.tasks.definitions import TASKS
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError

TASK = TASKS["empathy"]


def talk(id, *texts, speakers=("speaker", "listener"), **meta):
    turns = [Turn(speaker=speakers[at % len(speakers)], text=text) for at, text in enumerate(texts)]
    return Dialogue(id=id, turns=turns, meta=meta)


def test_the_corpus_implies_the_task():
    dialogues = [
        talk("a", "Hi", "Hey", speakers=("buyer", "seller"), corpus="craigslist"),
        talk("b", "Hi", "Hey", speakers=("user", "bot"), corpus="counselling"),
        talk(
            "c",
            "So",
            "Well",
            "Yes",
            "Mm",
            speakers=("client", "client", "therapist", "therapist"),
            corpus="counselling",
        ),
    ]
    found = by_task(dialogues, None, None)
    assert {
        name: [[(t.speaker, t.text) for t in each.turns] for each in own] for name, own in found.items()
    } == {
        "negotiation": [[("buyer", "Hi"), ("seller", "Hey")]],
        "counselling": [
            [("client", "Hi"), ("counsellor", "Hey")],
            [("client", "So Well"), ("counsellor", "Yes Mm")],
        ],
    }


def test_any_corpus_serves_a_named_task():
    dialogue = talk("a", "One", "Two", "Three", speakers=("ann", "bo"))
    with pytest.raises(InputError, match="Give --task"):
        by_task([dialogue], None, None)
    for speaker, expected in [(None, "Two"), ("Ann", "Three")]:
        [case] = sample(TASK, by_task([dialogue], "empathy", speaker)["empathy"], 5, 0)
        assert case.reference.text == expected


def test_copies_and_their_beginnings_are_left_out():
    dialogues = [
        talk("cut", "Hi", "Hey"),
        talk("a", "hi!", "hey", "So", "Yes"),
        talk("b", "Hi", "Hey", "So", "Yes"),
    ]
    assert [each.id for each in by_task(dialogues, "empathy", None)["empathy"]] == ["a"]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=6), st.integers(1, 25), st.integers(0, 9))
def test_a_sample_spreads_over_dialogues_and_only_grows(lengths, count, seed):
    dialogues = [talk(str(n), *["text"] * 2 * length) for n, length in enumerate(lengths)]
    cases = sample(TASK, dialogues, count, seed)
    assert len({case.id for case in cases}) == len(cases) == min(count, sum(lengths))
    assert len({case.dialogue.id for case in cases}) == min(count, len(lengths))
    assert sample(TASK, dialogues[::-1], count + 3, seed)[:count] == cases
    assert all((case.said.speaker, case.reference.speaker) == ("speaker", "listener") for case in cases)


def test_examples_are_alike_in_context_and_from_elsewhere():
    tested = talk("a", "My dog died", "How awful", "My dog died today", "Oh no")
    pool = [
        tested,
        talk("a#2", "My dog died!!", "How very awful"),
        talk("edited copy", "Hello", "Hi", "my dog died", "how awful", "My dog died last night", "Sorry"),
        talk("same reply", "I won a prize", "How awful"),
        talk("cat", "My cat ran off", "Sad"),
        talk("dog", "My dog is ill", "Poor thing"),
    ]
    [examples] = similar_examples(TASK, [Case(tested, 1)], pool, 2)
    assert [each.dialogue.id for each in examples] == ["dog", "cat"]
    with pytest.raises(InputError, match=r"only 3 examples .* --shots asks for 4"):
        similar_examples(TASK, [Case(tested, 1)], pool, 4)
