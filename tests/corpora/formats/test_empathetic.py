import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.corpora import load
from tactful.errors import InputError

HEADER = "conv_id,utterance_idx,context,prompt,speaker_idx,utterance,selfeval,tags\n"


def original(*utterances):
    return HEADER + "".join(
        f"hit:1_conv:2,{n},proud,I passed_comma_ at last.,{n % 2},{text},5|5|5_5|5|5,\n"
        for n, text in enumerate(utterances, 1)
    )


def test_the_original_is_not_csv(tmp_path):
    text = original('"Well done_comma_ he said', "It cost 1_comma_200_comma_sadly", 'the end"')
    (tmp_path / "valid.csv").write_text(text.replace("5_5|5|5,\n", "5_5|5|5,,another reply|and another\n"))
    [dialogue] = load(tmp_path / "valid.csv")
    assert (dialogue.topic, dialogue.meta["emotion"]) == ("I passed, at last.", "proud")
    assert [(turn.speaker, turn.text) for turn in dialogue.turns] == [
        ("seeker", '"Well done, he said'),
        ("supporter", "It cost 1,200, sadly"),
        ("seeker", 'the end"'),
    ]


def test_a_copy_may_have_other_columns_and_order(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Conv_ID;Utterance_Idx;Prompt;Utterance;Label\na;2;P;Oh no;3\na;1;P;Hi;3\n"
    )
    assert [turn.text for turn in load(tmp_path / "a.csv")[0].turns] == ["Hi", "Oh no"]


def test_a_real_comma_in_a_quoted_cell_survives(tmp_path):
    (tmp_path / "a.csv").write_text(original('"Oh, no"'))
    assert load(tmp_path / "a.csv")[0].turns[0].text == "Oh, no"


@pytest.mark.parametrize("number", ["inf", "1.5", ""])
def test_a_bad_turn_number_is_named(tmp_path, number):
    (tmp_path / "a.csv").write_text(original("Hi").replace(",1,proud", f",{number},proud"))
    with pytest.raises(InputError, match="line 2: utterance_idx must be a whole number"):
        load(tmp_path / "a.csv")


def test_a_short_row_is_named(tmp_path):
    (tmp_path / "a.csv").write_text(original("Hi") + "hit:1_conv:2,2,proud\n")
    with pytest.raises(InputError, match="line 3: 'utterance' is missing"):
        load(tmp_path / "a.csv")


@given(
    st.lists(st.from_regex(r"[a-z][a-z\"';|]{0,8}(, [a-z\"]{1,5})?", fullmatch=True), min_size=1, max_size=4)
)
def test_any_punctuation_survives(tmp_path, texts):
    (tmp_path / "a.csv").write_text(original(*(text.replace(",", "_comma_") for text in texts)))
    assert [turn.text for turn in load(tmp_path / "a.csv")[0].turns] == texts


def test_the_real_corpus(data):
    dialogues = load(data / "empathetic-dialogues/valid.csv")
    assert (len(dialogues), sum(len(each.turns) for each in dialogues)) == (2770, 12078)
    assert not any("_comma_" in turn.text for each in dialogues for turn in each.turns)
