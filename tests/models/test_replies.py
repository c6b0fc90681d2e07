import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tactful.models import Completion
from tactful.models.replies import Growing, completion


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("It sounds hard.", " hard."),
        (" hard.", " hard."),
        ("<think>\nBe kind.\n</think>\n\nIt sounds hard.", " hard."),
        ("<think>a</think>Yes<think>b</think> and no.", "Yes and no."),
        ("The template opened it.</think>\nYes.", "Yes."),
        ("<thinking>It was cut off", ""),
        ("I think <3 is sweet.", "I think <3 is sweet."),
    ],
)
def test_echoes_and_thoughts_are_removed(raw, text):
    assert completion(raw, True, "It sounds").text == text


def test_the_earliest_stop_ends_even_a_reply_that_was_cut_off():
    assert completion("a\nb. c", False, stop=(".", "\n")) == Completion("a")
    assert completion("<think>a\nb</think>c", False, stop=("\n",)) == Completion("c", finished=False)


@given(
    st.lists(
        st.sampled_from(["It", " sounds", " ", "a", "\n", "END", "EN", "<think>x\n</think>", "<th"]),
        max_size=8,
    )
)
@example(["It", " sounds", "It", " a"])
@example(["It", "<think>x\n</think>", " sounds", "a"])
def test_whatever_is_shown_stays_in_the_completion(pieces):
    raw, shown = "".join(pieces), []
    growing = Growing(shown.append, "It sounds", ("END", "\n"))
    for end in range(len(raw) + 1):
        growing.show(raw[:end])
    whole = completion(raw, True, "It sounds", ("END", "\n"))
    assert all(whole.text.startswith(text) for text in shown)
    assert "think" not in whole.text
