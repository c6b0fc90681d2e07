import json
import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tactful.eval.evaluation import evaluate
from tactful.eval.study import Corpus, Study
from tactful.sync import wait
from tests.corpora.samples import BagEmbedder, made_up, saved, talk

LONG = "I really do think that it could help you to talk with somebody close to you"


def measured(groups, *corpora, embedder=None):
    study = Study([Corpus(f"c{n}", each, embedder or BagEmbedder()) for n, each in enumerate(corpora)])
    return wait(evaluate(study, groups.split())).to_json()


def skilled(id, *skills, **facts):
    return talk(id, *["Hi", "Ho"] * len(skills), skills=skills, **facts)


def test_esconv_gives_the_reference_values(tactful, data):
    files = [data / "esconv/train.txt", data / "esconv/valid.txt"]
    found = json.loads(tactful("evaluate", *files, "--metrics", "stats,planning,distinct", "--json").out)
    stats = found["stats"]
    assert stats["dialogues"] == 1105
    assert stats["words_per_dialogue"] == pytest.approx({"mean": 484.0, "sd": 187.7}, abs=0.05)
    assert stats["utterances_per_dialogue"] == pytest.approx({"mean": 29.3, "sd": 10.0}, abs=0.05)
    assert {skill: round(share * 15481) for skill, share in stats["skills"].items()} == {
        "question": 3171, "restatement": 936, "reflection": 1201, "affirmation": 2390,
        "suggestion": 2446, "information": 1029, "self_disclosure": 1449, "other": 2859,
    }  # fmt: skip
    assert found["planning"]["repeat_rate"]["value"] == pytest.approx(0.22, abs=0.005)
    assert found["distinct"]["distinct_2"]["dialogue"]["value"] == pytest.approx(0.89, abs=0.01)


def test_stats():
    found = measured("stats", [talk("a", "one two", "three", skills=["question"]), talk("b", "a b c d e")])[
        "stats"
    ]
    assert found["words_per_dialogue"] == {"mean": 4, "sd": 1}
    assert found["words_per_utterance"] == {"mean": 3.25, "sd": 1.75}
    assert found["skills"] == {"question": 1}


def test_planning():
    ours = [
        skilled("a", "question", "question", "suggestion", "question", end_reason="resolved"),
        skilled("b", "question", "question", "suggestion", "question", end_reason="max_turns"),
    ]
    found = measured("planning", ours, [skilled("c", "question", "other", "other", "affirmation")])
    planning = found["planning"]
    assert planning["ended_before_cap"]["value"] == 0.5
    assert found["against"]["planning"]["ended_before_cap"] is None
    assert planning["skill_distance"]["value"] == 0.5  # (3/4, 1/4, 0) from (1/2, 0, 1/2), without `other`
    assert planning["repeat_rate"]["value"] == pytest.approx(1 / 3)
    assert planning["sequences_3"] == {"question > suggestion > question": 1}
    assert [list(each) for each in planning["strategies_by_interval"]] == [
        ["exploration"], [], ["exploration"], ["action"], [], ["exploration"],
    ]  # fmt: skip


def test_planning_with_other_speakers_and_skills():
    ours, theirs = (
        [skilled("a", *each, speakers=("buyer", "seller"))]
        for each in (["offer", "offer"], ["offer", "quit"])
    )
    assert measured("planning", ours, theirs)["planning"]["skill_distance"]["value"] == 0.5


@given(st.lists(st.lists(st.sampled_from(["a", "B,", "b", "don't"]), min_size=3), min_size=1, max_size=5))
def test_distinct_is_what_counting_gives(texts):
    found = measured("distinct", [talk(str(n), " ".join(each)) for n, each in enumerate(texts)])["distinct"]
    words = [[word.lower().strip(",") for word in each] for each in texts]
    for n in (2, 3):
        grams = [[tuple(each[at : at + n]) for at in range(len(each) - n + 1)] for each in words]
        pooled = [gram for each in grams for gram in each]
        assert found[f"distinct_{n}"]["corpus"]["value"] == pytest.approx(len(set(pooled)) / len(pooled))
        assert found[f"distinct_{n}"]["dialogue"]["value"] == pytest.approx(
            np.mean([len(set(each)) / len(each) for each in grams])
        )


def test_a_larger_corpus_is_not_penalised_for_its_size():
    found = measured("distinct", made_up(30, 1), made_up(300, 2))
    assert found["distinct"]["words"] == found["against"]["distinct"]["words"] == 30 * 72
    quotient = found["distinct"]["distinct_2"]["relative"]
    assert quotient["low"] < 1 < quotient["high"] < 1.05


def test_mean_similarity_is_the_mean_over_all_pairs():
    dialogues, embedder = made_up(5), BagEmbedder()
    found = measured("similarity", dialogues, dialogues, embedder=embedder)["similarity"]
    assert len(embedder.encoded) == 30
    vectors = embedder.embed([turn.text for each in dialogues for turn in each.turns])
    assert found["utterances"]["value"] == pytest.approx(
        np.mean([a @ b for a, b in combinations(vectors, 2)])
    )
    assert found["relative"]["value"] == 1


def test_a_near_duplicate_is_long_and_by_the_same_speaker_in_the_same_dialogue():
    dialogues = [talk("a", LONG, LONG, "Yes", LONG + " now", "Yes"), talk("b", "Hi", LONG)]
    found = measured("similarity", dialogues)["similarity"]
    assert found["near_duplicates"]["value"] == 1 / 4
    assert [(each["dialogue"], each["later"]) for each in found["near_duplicate_examples"]] == [
        ("a", LONG + " now")
    ]


def test_memory_grows_linearly():
    def peak(count):
        corpus = made_up(count, turns=2, words=4)
        tracemalloc.start()
        measured("diversity", corpus)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)  # imports
    assert peak(3000) < 5 * peak(600)


def test_topics_are_found_and_mapped():
    pytest.importorskip("bertopic")
    rng = np.random.default_rng(0)
    themes = [each.split() for each in ("dog cat vet leash puppy kitten", "exam grade school essay class")]
    dialogues = [talk(str(n), *(" ".join(rng.choice(themes[n % 2], 9)) for _ in range(4))) for n in range(10)]
    found = measured("topics", dialogues)["topics"]
    assert {
        next(at for at, theme in enumerate(themes) if set(each["words"]) <= set(theme))
        for each in found["topics"]
    } == {0, 1}
    assert len({(int(id) % 2, x > 0) for id, (x, _) in found["map"].items()}) == 2


@pytest.mark.parametrize("texts", [[""], ["?"], ["Hi", "Hi"], ["你好", "😀"]])
def test_a_tiny_corpus_gives_missing_values_and_no_error(tmp_path, texts):
    corpora = [
        Corpus(name, [talk(str(n), *texts) for n in range(count)], BagEmbedder())
        for name, count in (("a", 1), ("b", 3))
    ]
    evaluation = wait(evaluate(Study(corpora), ["stats", "planning", "diversity", "topics"]))
    found = json.loads(json.dumps(evaluation.to_json(), allow_nan=False))
    assert found["similarity"]["near_duplicates"] is None
    evaluation.write_report(tmp_path / "a.html")


def test_the_command_prints_a_table_in_which_text_is_text(tactful, tmp_path):
    ours = saved(tmp_path / "a.jsonl", [skilled("a", "[/bold]\x1b[2J")])
    (tmp_path / "b.csv").write_text("Case,Who,Said\n1,a,Hi\n1,b,Ho\n")
    columns = ["--column", "text=Said", "--column", "dialogue=Case"]
    result = tactful(
        "evaluate", tmp_path / "b.csv", "--against", ours, *columns, "--metrics", "Stats, planning"
    )
    assert result.status == 0
    assert "[/bold]" in result.out and "\x1b" not in result.out and "Headline" in result.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--metrics size", "not one of"),
        ("--report a.jsonl", "ends in .html"),
        ("--metrics pairwise", "--against"),
        ("--column text", "text=Message"),
        ("--rubric nice", "Unknown rubric"),
    ],
)
def test_bad_usage(tactful, tmp_path, options, message):
    result = tactful("evaluate", saved(tmp_path / "a.jsonl", made_up(1)), *options.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err
