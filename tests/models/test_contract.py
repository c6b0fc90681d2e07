"""What `Model` promises, checked on every back end with SmolLM2-135M.

`source .ci/servers` starts llama-server and Ollama and sets their variables.
"""

import asyncio
import math
import os
import re
from dataclasses import replace

import pytest

from tactful.errors import ServiceError
from tactful.models import Message, ModelSettings, Prompt, Sampling, from_langchain, open_model
from tactful.models.budget import BudgetSpent, allow
from tactful.sync import wait

pytestmark = pytest.mark.model

EVERYTHING = {"prefill", "patterns", "choices", "probabilities", "scoring"}
BACK_ENDS = {
    "embedded": (None, EVERYTHING),
    "vllm": ("TACTFUL_TEST_VLLM", EVERYTHING),
    "llama-server": ("TACTFUL_TEST_LLAMA_SERVER", EVERYTHING - {"scoring"}),
    "ollama": ("TACTFUL_TEST_OLLAMA", {"choices", "probabilities"}),
    "langchain": ("TACTFUL_TEST_LLAMA_SERVER", set()),
}
COUNT = Prompt((Message("user", "Count from one to twenty in words."),))
STORY = Prompt((Message("system", "You tell stories."), Message("user", "Tell me a long story.")))
FRANCE = Prompt((Message("user", "What is the capital of France?"),), "The capital of France is")


@pytest.fixture(scope="module", params=BACK_ENDS)
def back_end(request):
    return request.param


@pytest.fixture(scope="module")
def model(back_end, tiny_name):
    variable, _ = BACK_ENDS[back_end]
    if not variable:
        return wait(open_model(ModelSettings(name=tiny_name, cache_mb=200)))
    if not (url := os.environ.get(variable)):
        how = "set it to a vLLM that serves SmolLM2-135M" if back_end == "vllm" else "run: source .ci/servers"
        pytest.skip(f"{variable} is not set; {how}")
    if back_end == "langchain":
        from langchain_openai import ChatOpenAI

        return from_langchain(ChatOpenAI(model="smollm2", base_url=url, api_key="none", max_retries=0))
    return wait(open_model(ModelSettings(base_url=url)))


def offering(capability):
    """Runs a test on the back ends that should have `capability`."""
    names = [name for name, (_, expected) in BACK_ENDS.items() if capability in expected]

    def mark(test):
        def run(model, back_end):
            if back_end not in names:
                pytest.skip(f"{back_end} has no {capability}")
            test(model)

        return run

    return mark


def test_it_declares_what_it_can_do(model, back_end):
    assert {each for each in EVERYTHING if getattr(model.capabilities, each)} == BACK_ENDS[back_end][1]
    assert back_end == "langchain" or model.capabilities.context_tokens >= 2048


def test_the_token_cap_cuts_and_says_so(model):
    before = replace(model.usage)
    (cut,) = wait(model.complete(STORY, Sampling(4)))
    assert not cut.finished
    assert 1 <= len(cut.text.split()) <= 4
    assert model.usage.requests == before.requests + 1
    assert model.usage.completion_tokens == before.completion_tokens + 4
    assert model.usage.prompt_tokens > before.prompt_tokens + 10


def test_any_number_of_stop_strings_end_the_text(model):
    (whole,) = wait(model.complete(STORY, Sampling(8)))
    stop = whole.text.split()[2]
    for stops in [(stop,), ("§1", "§2", "§3", "§4", "§5", stop)]:
        (stopped,) = wait(model.complete(STORY, Sampling(8, stop=stops)))
        assert stopped.finished
        assert stopped.text.strip() == whole.text.split(stop)[0].strip()


def test_n_gives_that_many_different_samples(model):
    drawn = wait(model.complete(STORY, Sampling(6, temperature=1.5, seed=2**40, n=3)))
    assert len(drawn) == 3
    assert len({each.text for each in drawn}) > 1
    assert len(wait(model.complete(STORY, Sampling(2, n=2)))) == 2


def test_streamed_text_only_grows_towards_the_completion(model):
    prompt = replace(STORY, prefill="Once upon a time") if model.capabilities.prefill else STORY
    shown = []
    (whole,) = wait(model.complete(prompt, Sampling(8), shown.append))
    assert len(shown) > 1
    assert all(whole.text.startswith(text) for text in shown)
    assert not (prompt.prefill and whole.text.startswith(prompt.prefill))


@offering("prefill")
def test_a_prefill_is_continued_and_not_repeated(model):
    (rest,) = wait(model.complete(FRANCE, Sampling(2)))
    assert rest.text.startswith(" Paris")


@offering("patterns")
def test_a_pattern_holds(model):
    pattern = r' [A-Z][^"\n.?]{2,8}( \d{1,3})?\?"'
    (drawn,) = wait(model.complete(FRANCE, Sampling(24, pattern=pattern)))
    assert re.fullmatch(pattern, drawn.text)


@offering("choices")
def test_the_answer_is_one_of_the_choices(model):
    choices = (" quokka (small)", " zébu")
    drawn = wait(model.complete(COUNT, Sampling(16, temperature=1, n=2, choices=choices)))
    assert [each.text in choices and each.finished for each in drawn] == [True, True]


@offering("probabilities")
def test_the_likelier_option_weighs_more(model):
    if model.capabilities.prefill:
        prompt, options = FRANCE, [" Paris", " Zanzibar"]
    else:
        prompt, options = replace(FRANCE, prefill=""), ["The", "Zanzibar"]
    likely, unlikely = wait(model.weigh(prompt, options))
    assert math.log(0.2) < likely <= 0
    assert unlikely is None or unlikely < likely - 3


@offering("scoring")
def test_a_score_covers_each_token_of_the_continuation_alone(model):
    for prompt in [FRANCE, "Rome is in Italy. The capital of France is"]:
        right, wrong, empty = wait(model.score(prompt, [" Paris.", " a green banana.", ""]))
        assert (len(right), len(wrong), empty) == (2, 4, [])
        assert sum(wrong) < sum(right) - 5 < -5


def test_a_prompt_that_is_too_long_fails_alone(model):
    with pytest.raises(ServiceError) as error:
        wait(model.complete(Prompt((Message("user", "word " * 9000),)), Sampling(1)))
    assert not error.value.fatal
    assert wait(model.complete(COUNT, Sampling(1)))


def test_the_token_count_does_not_err_low(model):
    text = "I can't stop thinking about the 2,400 euros I owe; it's unbelievably exhausting."
    read = []
    for content in ["Hi", f"Hi {text}"]:
        before = model.usage.prompt_tokens
        wait(model.complete(Prompt((Message("user", content),)), Sampling(1)))
        read.append(model.usage.prompt_tokens - before)
    assert read[1] - read[0] <= model.count_tokens(text) <= 2 * (read[1] - read[0])


def test_the_budget_stops_a_request_before_it_is_sent(model):
    async def spend():
        with allow(0):
            await model.complete(COUNT, Sampling(1))

    before = model.usage.requests
    with pytest.raises(BudgetSpent):
        wait(spend())
    assert model.usage.requests == before


def test_any_event_loop_may_call_it(model):
    texts = [asyncio.run(model.complete(COUNT, Sampling(2)))[0].text for _ in range(2)]
    assert texts[0] == texts[1] != ""
