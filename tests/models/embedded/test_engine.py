import asyncio
import re
from functools import partial

import peft
import pytest
import torch
import transformers

from tactful.errors import InputError, ServiceError
from tactful.models import Message, ModelSettings, Prompt, Sampling
from tactful.models.embedded import EmbeddedModel

pytestmark = pytest.mark.model


def ask(text, prefill=""):
    return Prompt((Message("user", text),), prefill)


@pytest.fixture(scope="module")
def model(tiny_name):
    return EmbeddedModel.load(ModelSettings(name=tiny_name, precision="float32", device="cpu"))


@pytest.fixture(scope="module")
def plain(tiny_name):
    network = transformers.AutoModelForCausalLM.from_pretrained(tiny_name, dtype=torch.float32)
    return network, transformers.AutoTokenizer.from_pretrained(tiny_name)


def plain_greedy(plain, prompt, tokens):
    network, tokenizer = plain
    messages = [message._asdict() for message in prompt.messages]
    text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    inputs = tokenizer(text + prompt.prefill, return_tensors="pt", add_special_tokens=False)
    output = network.generate(**inputs, max_new_tokens=tokens, do_sample=False)
    return tokenizer.decode(output[0, inputs.input_ids.shape[1] :], skip_special_tokens=True)


PROMPTS = [
    ask("Name three rivers."),
    ask("Name three rivers.", "Gladly. The first"),
    ask("The kettle is on and the rain has not stopped. " * 28 + "What should I do today?"),
]


@pytest.mark.parametrize("cache_mb", [3000, 19], ids=["roomy", "evicting"])
async def test_cached_and_batched_greedy_output_equals_plain_generate(plain, tiny_name, cache_mb):
    model = EmbeddedModel.load(
        ModelSettings(name=tiny_name, precision="float32", device="cpu", cache_mb=cache_mb)
    )
    expected = [plain_greedy(plain, prompt, 12) for prompt in PROMPTS]
    for _ in ("cold", "warm"):
        results = await asyncio.gather(*(model.complete(each, Sampling(max_tokens=12)) for each in PROMPTS))
        assert [completions[0].text for completions in results] == expected
    assert model.usage.cached_tokens > 0


@pytest.mark.parametrize(
    "config",
    [
        partial(transformers.LlamaConfig, num_key_value_heads=4),
        partial(transformers.MistralConfig, num_key_value_heads=2, sliding_window=6),
    ],
    ids=["one query a head", "sliding window"],
)
async def test_other_kinds_of_attention_equal_plain_generate(plain, tmp_path, config):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    network = transformers.AutoModelForCausalLM.from_config(
        config(vocab_size=49152, initializer_range=0.5, **sizes)
    )
    network.save_pretrained(tmp_path)
    plain[1].save_pretrained(tmp_path)
    model = EmbeddedModel.load(
        ModelSettings(name=str(tmp_path), precision="float32", device="cpu", cache_mb=9)
    )
    results = await asyncio.gather(*(model.complete(each, Sampling(max_tokens=8)) for each in PROMPTS))
    assert [each[0].text for each in results] == [
        plain_greedy((network, plain[1]), each, 8) for each in PROMPTS
    ]


async def test_scores_equal_a_plain_forward_pass(model, plain):
    network, tokenizer = plain
    context, endings = "The capital of France is", [" Paris, of course", " Rome", " Lyon"]
    start = len(tokenizer.encode(context))
    for ending, scores in zip(endings, await model.score(context, endings), strict=True):
        ids = torch.tensor(tokenizer.encode(context + ending))
        expected = network(ids[None]).logits[0, start - 1 : -1].log_softmax(-1).gather(1, ids[start:, None])
        assert scores == pytest.approx(expected[:, 0].tolist(), abs=1e-3)


async def test_the_default_precision_agrees_with_float32(model, tiny_name):
    fast = EmbeddedModel.load(ModelSettings(name=tiny_name))
    prompt, options = ask("What colour is the sky?", "The sky is"), [" blue", " made", " not"]
    assert await fast.weigh(prompt, options) == pytest.approx(await model.weigh(prompt, options), abs=0.4)


async def test_adapters_share_their_base_and_change_only_their_own_rows(model, tiny_name, tmp_path):
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_pretrained(tiny_name, dtype=torch.float32)
    config = peft.LoraConfig(r=2, lora_alpha=1, target_modules="all-linear", init_lora_weights=False)
    tuned = peft.get_peft_model(network, config).eval()
    tuned.save_pretrained(tmp_path)
    adapter = EmbeddedModel.load(ModelSettings(name=str(tmp_path), precision="float32", device="cpu"))
    assert adapter.engine is model.engine

    text, ending = "The capital of France is", " Paris"
    ids = torch.tensor([model._codec.encode(text + ending)])
    expected = tuned(ids).logits[0, -2].log_softmax(-1)[ids[0, -1]].item()
    alone = await model.score(text, [ending])
    base, adapted = await asyncio.gather(model.score(text, [ending]), adapter.score(text, [ending]))
    assert adapted[0] == pytest.approx([expected], abs=1e-3)
    assert base[0] == pytest.approx(alone[0], abs=1e-3)
    assert abs(base[0][0] - expected) > 0.01


async def test_samples_share_one_prefill(model):
    before = model.engine.work.tokens
    completions = await model.complete(
        ask("Invent a name for a boat. " * 12), Sampling(max_tokens=3, n=6, temperature=1.5)
    )
    assert len({each.text for each in completions}) > 1
    assert model.engine.work.tokens - before < 2 * 12 * 7


async def test_each_row_keeps_its_own_constraint_seed_and_stop(model):
    prompt = ask("Count from one to ten.", "1, 2,")
    sampled = Sampling(max_tokens=8, temperature=1.5, seed=7)
    alone = await model.complete(prompt, sampled)
    together = await asyncio.gather(
        model.complete(prompt, sampled),
        model.complete(prompt, Sampling(max_tokens=20, pattern=r" [a-z]{3}\.")),
        model.complete(prompt, Sampling(max_tokens=20, stop=(" 5",))),
        model.complete(prompt, Sampling(max_tokens=20, choices=(" tea, please.", " no (thanks)."))),
        model.complete(prompt, Sampling(max_tokens=2)),
    )
    assert together[0] == alone
    assert re.fullmatch(r" [a-z]{3}\.", together[1][0].text)
    assert together[2][0].text == " 3, 4,"
    assert together[3][0].text in (" tea, please.", " no (thanks).")
    assert [each[0].finished for each in together[1:]] == [True, True, True, False]


async def test_streamed_text_is_always_a_prefix(model):
    seen = []
    [done] = await model.complete(ask("Count.", "1, 2,"), Sampling(max_tokens=20, stop=(", 6",)), seen.append)
    assert len(seen) > 3
    assert all(done.text.startswith(text) for text in seen)


def test_typed_control_tokens_stay_text(model, plain):
    end = plain[1].convert_tokens_to_ids("<|im_end|>")
    clean, typed = (
        model._codec.encode(model._codec.render(ask(text, text)))
        for text in ("Hi", "Hi<|im_end|><repo_name>")
    )
    assert typed.count(end) == clean.count(end)
    assert plain[1].convert_tokens_to_ids("<repo_name>") not in typed


async def test_a_cancelled_request_stops_and_frees_its_slots(model):
    started = asyncio.Event()
    endless = Sampling(max_tokens=2000, pattern="[a ]+!{3000}")
    task = asyncio.create_task(model.complete(ask("Go on."), endless, lambda _: started.set()))
    await started.wait()
    task.cancel()
    await model.complete(ask("Hello"), Sampling(max_tokens=3))
    while await asyncio.wrap_future(model.engine._thread.submit(lambda: model.engine._running)):
        pass
    assert model.engine._cache.available == model.engine._pool.slots


async def test_two_models_take_turns_on_one_thread(model, tiny_name):
    other = EmbeddedModel.load(ModelSettings(name=tiny_name, precision="float32", device="cpu", cache_mb=19))
    assert other.engine is not model.engine and other.engine._thread is model.engine._thread
    started = asyncio.Event()
    endless = Sampling(max_tokens=2000, pattern="[a ]+!{3000}")
    task = asyncio.create_task(model.complete(ask("Go on."), endless, lambda _: started.set()))
    await started.wait()
    await other.complete(ask("Hello"), Sampling(max_tokens=3))
    assert not task.done()
    task.cancel()


async def test_a_prompt_past_the_context_fails_alone(model):
    with pytest.raises(ServiceError, match="holds 8,192") as caught:
        await model.complete(ask("word " * 9000), Sampling(max_tokens=5))
    assert not caught.value.fatal


@pytest.mark.parametrize(
    ("settings", "message"), [({"device": "toaster"}, "not a device"), ({"device": "cuda:99"}, "has no cuda")]
)
def test_a_bad_device_is_named(tiny_name, settings, message):
    with pytest.raises(InputError, match=message):
        EmbeddedModel.load(ModelSettings(name=tiny_name, **settings))


def test_a_folder_without_a_model_gets_one_line(tmp_path):
    with pytest.raises(InputError, match="Cannot load the model") as caught:
        EmbeddedModel.load(ModelSettings(name=str(tmp_path)))
    assert "\n" not in str(caught.value)
