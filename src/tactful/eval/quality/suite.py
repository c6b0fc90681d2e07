"""The names under `refining.metrics` become metrics."""

import inspect
import pkgutil
import runpy
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from tactful.corpora.files import key
from tactful.errors import InputError
from tactful.eval.metric import FunctionMetric, Metric, Utterance, score
from tactful.eval.quality.fed import OVERALL, Fed, aspects
from tactful.eval.quality.ixquisite import MEASURES
from tactful.eval.quality.settings import Arithmetic, name_of
from tactful.models import Model

Scores = dict[str, float | None]


class Suite:
    """It opens the scorer only when a FED aspect is first asked for."""

    def __init__(
        self,
        wanted: Sequence[Any],
        scorer: Callable[[], Awaitable[Model]],
        arithmetic: Arithmetic = "follow_up",
    ) -> None:
        names = [
            name for each in wanted if isinstance(each, str) and ":" not in each for name in _named(each)
        ]
        self.fed_aspects = [name for name in aspects() if name in names]
        self._fed, self._arithmetic = Fed(scorer, arithmetic, self.fed_aspects), arithmetic
        self.metrics: list[Metric] = [
            *self._fed.metrics(),
            *(each for each in MEASURES if each.name in names),
            *(_own(each) for each in wanted if not isinstance(each, str) or ":" in each),
        ]
        for name, count in Counter(metric.name for metric in self.metrics).items():
            if count > 1:
                raise InputError(f"refining.metrics: two metrics are called '{name}'. Rename one.")

    async def scorer(self) -> str | None:
        """What the FED aspects' scale depends on, if any is in use."""
        return f"{(await self._fed.model()).name} ({self._arithmetic})" if self.fed_aspects else None

    async def scores(self, utterance: Utterance) -> Scores:
        [values] = await score(self.metrics, [utterance])
        return {name: None if value is None else float(f"{value:.6g}") for name, value in values.items()}


def _named(name: str) -> list[str]:
    suites = {
        "fed": [each for each in aspects() if each != OVERALL],
        "ixquisite": [each.name for each in MEASURES],
    }
    known = suites | {each: [each] for each in [*aspects(), *suites["ixquisite"]]}
    if key(name) not in known:
        raise InputError(
            f"refining.metrics: '{name}' is unknown. "
            f"Use FILE.py:NAME, MODULE:NAME or one of {', '.join(known)}."
        )
    return known[key(name)]


def _own(wanted: Any) -> Metric:
    wanted = _imported(wanted) if isinstance(wanted, str) else wanted
    if hasattr(wanted, "advice"):
        return wanted
    if not callable(wanted):
        raise InputError(f"refining.metrics: {wanted!r} is neither a Metric nor a function.")
    # A function's docstring is its advice.
    advice = wanted.__doc__ if inspect.isroutine(wanted) else None
    return FunctionMetric(name_of(wanted), wanted, to_raise=" ".join((advice or "").split()))


def _imported(place: str) -> Any:
    source, _, name = place.rpartition(":")
    try:
        return runpy.run_path(source)[name] if source.endswith(".py") else pkgutil.resolve_name(place)
    except (OSError, ImportError, KeyError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(
            f"refining.metrics: cannot load {place}: {type(error).__name__}: {error}."
        ) from error
