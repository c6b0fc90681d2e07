"""The thesis's planner: n sampled analyses of each question, and k sampled labels for each analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tactful.dialogue import Decision, Turn
from tactful.frameworks.schema import Skill, Step, Strategy
from tactful.models import Prompt, Sampling
from tactful.models.together import together
from tactful.policies.planner import Plan
from tactful.policies.selectors import Question, sample_labels, tally
from tactful.policies.settings import Voting
from tactful.policies.table import TablePlanner, only, options
from tactful.prompts.view import View
from tactful.seeds import derive


class VotingPlanner(TablePlanner):
    def __init__(self, view: View, settings: Voting, thresholds: Mapping[str, float]) -> None:
        super().__init__(view.framework, thresholds)
        self._view, self._settings = view, settings

    async def assess(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        """First finds what the last message answers, on which every later analysis builds."""
        if len(turns) > 1:
            _, focus = await self._analyse(self._context(turns, plan), "plan/focus", derive(seed, "focus"))
            plan = plan.adding(notes={**plan.notes, "focus": focus})
        return await super().assess(turns, plan, seed)

    async def levels(self, feature: str, turns: Sequence[Turn], plan: Plan, seed: int) -> Decision:
        asked = self.framework.features[feature]
        question = Question(feature, self._context(turns, plan), asked.ask, self.level_options(feature))
        return await self._vote(question, asked.analysis or [Step(ask=asked.ask)], seed)

    async def strategy(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        named, table = self.table(plan)
        tied = {key: self.framework.strategies[key] for key in named}
        decision = await self._pick("strategy", tied, turns, plan, seed)
        return plan.adding(table, decision, strategy=decision.choice)

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        """Picks the skill, then writes the coarse and the fine analysis that lead up to the response."""
        assert plan.strategy
        decision = await self._pick(
            "skill", self.framework.strategies[plan.strategy].skills, turns, plan, seed
        )
        skill = self.framework.skills[decision.choice]
        context = self._context(turns, plan)
        context, coarse = await self._analyse(context, "plan/coarse", derive(seed, "coarse"), skill=skill)
        _, fine = await self._analyse(context, "plan/fine", derive(seed, "fine"), last=turns[-1].text[-400:])
        return plan.adding(decision, skill=decision.choice, thought=f"{coarse} ({fine})")

    def _context(self, turns: Sequence[Turn], plan: Plan) -> Prompt:
        return self._view.prompts.extend(
            self._view.of(turns, plan.notes.get("brief")),
            "plan/goal",
            framework=self.framework,
            focus=plan.notes.get("focus"),
        )

    async def _pick(
        self, what: str, among: Mapping[str, Strategy | Skill], turns: Sequence[Turn], plan: Plan, seed: int
    ) -> Decision:
        if len(among) == 1:
            return only(what, *among)
        question = Question(what, self._context(turns, plan), self._view.next_question(), options(among))
        return await self._vote(question, [Step(ask=question.ask)], seed, weighing=True)

    async def _vote(
        self, question: Question, steps: Sequence[Step], seed: int, weighing: bool = False
    ) -> Decision:
        async def chain(number: int) -> tuple[str, list[str]]:
            context, said = question.context, []
            for index, step in enumerate(steps):
                context, text = await self._analyse(
                    context,
                    "plan/analysis",
                    derive(seed, question.id, number, index),
                    step=step,
                    options=question.options if weighing else (),
                )
                said.append(text)
            model, prompts, count = self._view.model, self._view.prompts, self._settings.labels
            labels = await sample_labels(model, prompts, question, context, count, derive(seed, number))
            return " ".join(said), labels

        chains = await together(map(chain, range(self._settings.analyses)))
        decision = tally(question, [label for _, labels in chains for label in labels], "voting")
        backing, _ = max(chains, key=lambda each: each[1].count(decision.choice))
        return decision.model_copy(update={"explanation": backing})

    async def _analyse(
        self, context: Prompt, template: str, seed: int, **values: object
    ) -> tuple[Prompt, str]:
        """One paragraph of analysis, and the context that now holds it."""
        model, prompts = self._view.model, self._view.prompts
        prompt = prompts.extend(context, template, framework=self.framework, **values)
        if not model.capabilities.prefill:
            prompt = replace(prompt, prefill="")
        sampling = Sampling(
            self._settings.analysis_tokens, temperature=0.7, seed=seed, stop=("\n\n",), min_p=0.05
        )
        [completion] = await model.complete(prompt, sampling)
        text = (prompt.prefill + completion.text).strip()
        if not completion.finished and "." in text:
            text = text[: text.rindex(".") + 1]
        return prompts.extend(replace(prompt, prefill=""), "plan/said", text=text or "..."), text
