from tactful.eval.metric import FunctionMetric, score, utterances
from tests.corpora.samples import talk


async def test_a_function_is_a_metric():
    async def earlier(utterance):
        return len(utterance.context)

    words = FunctionMetric("words", lambda each: len(each.text.split()) or float("nan"))
    replies = utterances(talk("a", "Hi", "Hello there", "Well", ""), "supporter")
    assert await score([words, FunctionMetric("earlier", earlier)], replies) == [
        {"words": 2, "earlier": 1},
        {"words": None, "earlier": 3},
    ]


def test_advice_points_towards_the_target():
    metric = FunctionMetric("word_count", len, "closer", to_lower="Say less.")
    assert (metric.advice(1, 5), metric.advice(9, 5)) == ("Increase its word count.", "Say less.")
