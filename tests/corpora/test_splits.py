import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful import InputError
from tactful.corpora.splits import deduplicate, split
from tests.corpora.samples import made_up, talk

SIZES = {"train": 80, "validation": 10, "test": 10}


@given(st.lists(st.integers(0, 9), min_size=3).filter(lambda topics: len(set(topics)) > 2), st.integers())
def test_no_topic_is_in_two_splits_and_none_is_empty(topics, seed):
    dialogues = [
        talk(str(at), "Hi", topic=["Topic {}.", "topic  {}"][at % 2].format(n)) for at, n in enumerate(topics)
    ]
    parts = split(dialogues, SIZES, seed)
    assert sorted(int(each.id) for part in parts.values() for each in part) == list(range(len(topics)))
    found = [{topics[int(each.id)] for each in part} for part in parts.values()]
    assert all(found) and sum(map(len, found)) == len(set(topics))


def test_sizes_are_kept_and_the_seed_decides():
    dialogues = made_up(100)
    assert [len(part) for part in split(dialogues, SIZES).values()] == [80, 10, 10]
    assert split(dialogues, SIZES, 1) == split(dialogues, SIZES, 1) != split(dialogues, SIZES, 2)


def test_too_few_topics():
    with pytest.raises(InputError, match="the corpus has 1"):
        split([talk(id, id, topic="same") for id in "abcd"], SIZES)


def test_only_near_duplicates_are_removed():
    dialogues = made_up(50)
    copies = [
        talk("copy", *(turn.text.upper() for turn in each.turns), "One more word") for each in dialogues
    ]
    halves = [talk("half", *(turn.text for turn in each.turns[:3])) for each in dialogues]
    assert deduplicate([*dialogues, *copies, *halves]) == [*dialogues, *halves]
