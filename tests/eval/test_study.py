from tactful.eval.rubric import Rubric
from tactful.eval.study import Corpus, Study
from tests.corpora.samples import talk


def test_pairs_share_a_history_or_else_a_topic():
    def corpus(reply):
        same_topic = [talk(f"history {n}", f"Hi {n}", reply, topic="Bikes") for n in range(4)]
        own_topics = [talk(f"topic {n}", reply, reply, topic=f"Topic {n}") for n in range(4)]
        return Corpus(reply, [*same_topic, *own_topics, talk("other", reply)])

    pairs = Study([corpus("Yes"), corpus("No")]).pairs()
    assert len(pairs) == 9
    assert all(ours.id == theirs.id for ours, theirs in pairs)


def test_skills_come_in_the_frameworks_order():
    skills = ["other", "information", "question"]
    study = Study([Corpus("a", [talk("a", *"abcdef", skills=skills, framework="support")])])
    assert (study.skills, study.planned_skills) == (skills[::-1], ["question", "information"])


def test_a_rubric_for_replies_judges_the_last_speaker():
    dialogue = talk("a", "Ten?", "Eight", "Nine", speakers=("x", "y"))
    found = [
        Rubric(subject=each, criteria={"a": "Fair"}).responder(dialogue, "y")
        for each in ("dialogue", "reply")
    ]
    assert found == ["y", "x"]
