import pytest

from tactful import load
from tactful.corpora.chats import to_chat
from tactful.corpora.exporters import Style
from tactful.dialogue import Decision, Dialogue, Turn
from tests.corpora.samples import said, saved

OPENAI = [
    {"role": "system", "content": "Be kind"},
    {"role": "User", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url", "image_url": {}}]},
    {"role": "assistant", "tool_calls": []},
    {"role": "tool", "content": "42"},
    {"role": "assistant", "content": "Hello"},
]
SHAREGPT = [
    {"from": "system", "value": "Be kind"},
    {"from": "human", "value": "Hi"},
    {"from": "function_call", "value": "{}"},
    {"from": "observation", "value": "42"},
    {"from": "gpt", "value": "Hello"},
]


@pytest.mark.parametrize(
    "value",
    [
        {"messages": OPENAI},
        [{"Messages": OPENAI}],
        OPENAI,
        [OPENAI],
        {"conversations": SHAREGPT},
        {"data": [{"conversations": SHAREGPT}]},
    ],
)
def test_every_layout_reads_the_same(tmp_path, caplog, value):
    [dialogue] = load(saved(tmp_path / "a.json", [value]))
    assert said([dialogue]) == [[("user", "Hi", None), ("assistant", "Hello", None)]]
    assert dialogue.meta == {"system": "Be kind"}
    assert "Skipped 2 messages" in caplog.text


def test_alternating_joins_and_trims():
    turns = [Turn(speaker=speaker, text=str(at)) for at, speaker in enumerate("baabbab" + "a")]
    chat = to_chat(Dialogue(id="x", turns=turns), Style("b", alternate=True, system="Be kind"))
    assert chat == [
        ("system", "Be kind"),
        ("user", "1\n2"),
        ("assistant", "3\n4"),
        ("user", "5"),
        ("assistant", "6"),
    ]
    assert to_chat(Dialogue(id="x", turns=turns[:2]), Style("b", alternate=True)) == []


def test_the_plan_comes_before_the_reply():
    why = Decision(question="skill", choice="question", method="thanos", explanation="I know\nlittle.")
    turn = Turn(speaker="b", text="Why?", strategy="exploration", skill="question", decisions=[why])
    assert to_chat(Dialogue(id="x", turns=[turn]), Style("b", plan=True)) == [
        (
            "assistant",
            "<think>\nStrategy: exploration\nSkill: question\nWhy: I know little.\n</think>\n\nWhy?",
        )
    ]
