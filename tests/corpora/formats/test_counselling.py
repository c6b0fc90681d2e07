from collections import Counter

import pytest

from tactful.corpora import load


@pytest.mark.parametrize(
    ("columns", "present", "absent"),
    [
        (
            "Counselling_Act,Politeness_Strategy,Empathy_Strategy",
            "seek information,negative politeness,reflective listening",
            "greet,bald-on-record,no strategy",
        ),
        ("Counseling strategy,Politeness,Empathy", "reflection,2,1", "No strategy,0,Non-empathetic"),
    ],
)
def test_labels_become_yes_or_no(tmp_path, columns, present, absent):
    rows = [
        f"Dialogue_Id,Speaker,Utterances,{columns}",
        f"1,bot,A,{absent}",
        "1,user,B,,n/a,",
        f"1,bot,C,{present}",
    ]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    [dialogue] = load(tmp_path / "a.csv")
    for label in ("counselling", "polite", "empathetic"):
        assert [turn.meta.get(label) for turn in dialogue.turns] == ["no", None, "yes"]
    assert dialogue.meta == {"corpus": "counselling"}


@pytest.mark.parametrize(("name", "yes", "no"), [("heal-sample.csv", 231, 43), ("annomi.csv", 3296, 1586)])
def test_the_real_corpora(data, name, yes, no):
    labels = Counter(
        t.meta.get("counselling") for each in load(data / "counselling" / name) for t in each.turns
    )
    assert (labels["yes"], labels["no"]) == (yes, no)
