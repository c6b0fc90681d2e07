from hypothesis import given
from hypothesis import strategies as st

from tactful.prompts.clipping import clipped


def test_cuts_between_words():
    assert clipped("one two three", 9, len, "start") == "one two"
    assert clipped("one two three", 7, len, "end") == "three"


@given(st.text("ab 語", max_size=200), st.integers(1, 50))
def test_what_is_kept_fits_and_is_an_end_of_the_text(text, tokens):
    start, end = (clipped(text, tokens, len, keep) for keep in ("start", "end"))
    assert text.startswith(start) and text.endswith(end)
    assert max(len(start), len(end)) <= tokens
    assert len(text) > tokens or start == end == text
