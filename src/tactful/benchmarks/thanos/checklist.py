"""A judge's yes or no on five qualities of a predicted explanation."""

from pathlib import Path

from tactful.errors import OutputError
from tactful.eval.rubric import load_rubric
from tactful.models import Model, Prompt
from tactful.policies.selectors import Option, Question, say_once, selector_for
from tactful.policies.thanos.scenes import Scene, within
from tactful.prompts import Prompts

ITEMS = load_rubric(Path(__file__).with_name("checklist.yaml")).criteria
_ANSWERS = (Option("yes", "Yes"), Option("no", "No"))


class Checklist:
    def __init__(self, judge: Model, prompts: Prompts, tokens: int) -> None:
        self._judge, self._prompts, self._tokens = judge, prompts, tokens
        self._selector = selector_for(judge, prompts)

    async def check(self, scene: Scene, annotated: str, predicted: str, seed: int) -> dict[str, bool] | None:
        """No explanation fails every item. Without a usable verdict on each item, there is no result."""
        if not predicted:
            return dict.fromkeys(ITEMS, False)

        def render(part: Scene) -> Prompt:
            return self._prompts.render(
                "thanos/checklist", **part.values(), annotated=annotated, predicted=predicted
            )

        shown = within(
            self._judge, self._tokens + self._judge.count_tokens(annotated + predicted), 16, scene, render
        )
        verdicts = {}
        for name, item in ITEMS.items():
            ask = self._prompts.render("thanos/check", statement=item.statement).messages[0].content
            try:
                decision = await self._selector.choose(Question(name, shown, ask, _ANSWERS), seed)
            except OutputError as error:
                say_once(f"A verdict is missing: {error}")
                return None
            verdicts[name] = decision.choice == "yes"
        return verdicts
