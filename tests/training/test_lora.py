"""Real training, of a two-layer network with the tiny model's tokenizer."""

import json

import pytest

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.errors import InputError
from tactful.models.card import read_card
from tactful.prompts import Prompts
from tactful.prompts.view import View
from tactful.training.presets import recipe_for
from tactful.training.targets import explained
from tests.thinkers import annotated, saved, talk

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def base(tmp_path_factory, tiny_name):
    import transformers

    folder = tmp_path_factory.mktemp("base")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_name)
    shape = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), eos_token_id=tokenizer.eos_token_id, **shape)
    transformers.set_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def encoder(base):
    from tactful.training.lora import Encoder

    return Encoder(base)


def learned(encoder, example):
    return encoder._tokenizer.decode([label for label in example.labels if label >= 0])


def test_truncation_drops_old_turns_and_never_the_answer(encoder):
    from tactful.training.thanos import example

    [target] = explained([annotated("a", "empathy", length=60)])
    made = example(target, ["empathy", "ethics"], encoder, Prompts(), 160)
    text = encoder._tokenizer.decode(made.tokens)
    assert (
        len(made.tokens) <= 160 and "wordax59" in text and "wordax1." not in text and "wordax60" not in text
    )
    assert learned(encoder, made) == "I want to help with a. [RESULT SKILL] Empathy<|im_end|>"
    with pytest.raises(InputError, match="--max-tokens"):
        example(target, ["empathy"], encoder, Prompts(), 64)


@pytest.mark.parametrize("limit", [190, 4000])
def test_a_supporter_learns_each_planned_line_once_and_nothing_else(encoder, limit):
    from tactful.training.supporter import passages

    framework = Assembly(Settings()).framework
    view = View(framework, framework.agent, encoder, Prompts(), 10**9, 0)
    dialogue = talk(length=12, skills=["question", "other", *["question"] * 4])
    made = list(passages(dialogue, view, encoder, limit))
    assert (len(made) > 1) == (limit == 190) and all(len(each.tokens) <= limit for each in made)
    lines = "".join(learned(encoder, each) for each in made).strip().split("\n")
    assert [line.split('): "')[1] for line in lines] == [f'Reply worddx{n}."' for n in (2, 6, 8, 10, 12)]
    assert all(line.startswith("Supporter (") for line in lines)
    words = "".join(learned(encoder, each) for each in passages(dialogue, view, encoder, limit, True))
    assert words == "".join(f'Reply worddx{n}."' for n in range(2, 13, 2))


def test_padding_and_the_shortened_output_leave_the_loss_as_it_is(base):
    import torch
    import transformers

    from tactful.training.lora import Example, collate

    network = transformers.AutoModelForCausalLM.from_pretrained(base)
    examples = [Example([5, 6, 7, 8, 9], [9]), Example([11, 12, 13], [12, 13])]
    scores = [network(torch.tensor([each.tokens])).logits[0].log_softmax(-1) for each in examples]
    by_hand = -(scores[0][3, 9] + scores[1][0, 12] + scores[1][1, 13]) / 3
    assert network(**collate(examples)).loss.item() == pytest.approx(by_hand.item(), abs=1e-5)


def test_the_paper_preset():
    recipe = recipe_for("paper", Settings())
    assert (recipe.rank, recipe.alpha, recipe.epochs, recipe.batch_size) == (256, 256, 3, 8)
    assert recipe.learning_rate == 1e-5


def test_interrupted_training_resumes_to_the_same_adapter(tactful, base, tmp_path, monkeypatch):
    from safetensors.torch import load_file

    from tactful.training import lora

    corpus = saved(tmp_path / "in.jsonl", [annotated("a", "question"), annotated("b", "other")])
    command = [
        "train",
        "thanos",
        corpus,
        "--model",
        base,
        "--preset",
        "paper",
        "--rank",
        2,
        "--batch-size",
        1,
    ]
    command += ["--learning-rate", 0.01, "--epochs", 2, "--out"]
    assert tactful(*command, tmp_path / "whole").status == 0

    def interrupt(self, args, state, control, **_):
        if state.global_step == 3:
            raise KeyboardInterrupt

    out = tmp_path / "resumed"
    with monkeypatch.context() as patch:
        patch.setattr(lora._Progress, "on_step_end", interrupt)
        assert tactful(*command, out).status == 1
    assert "unfinished training" in tactful(*command, out, "--seed", 1).err
    assert "Resuming after step 2" in tactful(*command, out).err
    whole, resumed = (
        load_file(tmp_path / name / "adapter_model.safetensors") for name in ("whole", "resumed")
    )
    assert len(whole) == 2 * 7 * 2  # layers, linear modules, and an adapter's two matrices
    assert all(whole[name].any() and whole[name].equal(resumed[name]) for name in whole)
    files = {"adapter_config.json", "adapter_model.safetensors", "tactful.json"}
    assert {path.name for path in out.iterdir()} == files
    card = read_card(out, "thanos")
    assert (card.origins[0].source, card.details["skills"]) == ("in.jsonl", ["other", "question"])

    result = json.loads(tactful("bench", "thanos", corpus, "--model", out, "--no-checklist", "--json").out)
    assert result["unanswered"] == 0 and set(result["predicted"]) <= {"other", "question"}


def test_a_supporters_held_out_loss_falls_on_what_it_learned(tactful, base, tmp_path):
    corpus = saved(tmp_path / "in.jsonl", [talk(id, 4, ["question", "reflection"]) for id in "ab"])
    options = ["--model", base, "--held-out", corpus, "--epochs", 3, "--learning-rate", 0.02, "--json"]
    losses = json.loads(tactful("train", "supporter", corpus, "--out", tmp_path / "out", *options).out)[
        "held_out"
    ]
    assert losses["before"]["value"] == pytest.approx(10.8, abs=0.2)  # the logarithm of the vocabulary's size
    assert losses["change"]["high"] < 0


def test_a_supporter_is_whole_even_if_its_scoring_is_stopped(tactful, base, tmp_path, monkeypatch):
    def stopped(*_):
        raise InputError("stopped")

    corpus, out = saved(tmp_path / "in.jsonl", [talk("a", 2, ["question"])]), tmp_path / "out"
    command = ["train", "supporter", corpus, "--out", out, "--model", base, "--held-out", corpus]
    with monkeypatch.context() as patch:
        patch.setattr("tactful.training.supporter._before_and_after", stopped)
        assert tactful(*command).status == 2
    assert "held_out" not in read_card(out, "supporter").details
    assert tactful(*command).status == 0 and "held_out" in read_card(out, "supporter").details


@pytest.mark.parametrize(
    ("kind", "advice"), [("thanos", "tactful annotate"), ("supporter", "tactful generate")]
)
def test_a_corpus_without_labels_is_refused(tactful, base, tmp_path, kind, advice):
    result = tactful("train", kind, saved(tmp_path / "in.jsonl", [talk()]), "--out", tmp_path / "out")
    assert result.status == 2 and advice in result.err and not (tmp_path / "out").exists()
