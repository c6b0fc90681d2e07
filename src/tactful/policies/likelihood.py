"""The default planner: option probabilities with the model's bias removed, weighed with priors."""

from collections.abc import Mapping, Sequence
from functools import cache

from tactful.dialogue import Decision, Turn
from tactful.errors import OutputError
from tactful.frameworks.schema import Skill, Strategy
from tactful.models import Prompt
from tactful.policies.planner import Plan
from tactful.policies.selectors import Option, Question, say_once, selector_for
from tactful.policies.settings import Likelihood
from tactful.policies.table import TablePlanner, only, options
from tactful.prompts.view import View
from tactful.seeds import derive, draw, shares


class LikelihoodPlanner(TablePlanner):
    def __init__(self, view: View, settings: Likelihood, thresholds: Mapping[str, float], votes: int) -> None:
        super().__init__(view.framework, thresholds)
        self._view, self._settings = view, settings
        self._selector = selector_for(view.model, view.prompts, votes)
        self._neutral = cache(self._balanced)

    def _balanced(self, what: str) -> tuple[Prompt, ...]:
        """The neutral conversation, ending in turn with an example of each level that bears on `what`."""
        features, speakers = self.framework.features, (self.framework.user.id, self.framework.agent.id)
        bearing = [what] if what in features else [key for row in self.framework.table for key in row.when]
        examples = [
            text
            for key in dict.fromkeys(bearing)
            for each in features[key].levels.values()
            for text in each.example
        ]
        *start, plain = self.framework.neutral
        return tuple(
            self._view.of(
                [Turn(speaker=speakers[at % 2], text=text) for at, text in enumerate([*start, last])]
            )
            for last in examples or [plain]
        )

    async def levels(self, feature: str, turns: Sequence[Turn], plan: Plan, seed: int) -> Decision:
        asked = self.framework.features[feature]
        prior = {key: self.framework.at_stage(level.prior, len(turns)) for key, level in asked.levels.items()}
        return await self._ask(
            feature, asked.ask, asked.lead, self.level_options(feature), prior, 1, turns, plan, seed
        )

    async def strategy(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        """The table leans rather than rules, so that no strategy is reached only through a tie."""
        named, table = self.table(plan)
        weights = self._skill_weights(turns)
        prior = {
            key: sum(weights[skill] for skill in strategy.skills)
            * (1 if key in named else self._settings.off_table)
            for key, strategy in self.framework.strategies.items()
        }
        if not any(prior.values()):
            prior = dict.fromkeys(named, 1.0)
        decision = await self._draw("strategy", self.framework.strategies, prior, turns, plan, seed)
        return plan.adding(table, decision, strategy=decision.choice)

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        assert plan.strategy
        skills, weights = self.framework.strategies[plan.strategy].skills, self._skill_weights(turns)
        decision = await self._draw(
            "skill", skills, shares({key: weights[key] for key in skills}), turns, plan, seed
        )
        return plan.adding(decision, skill=decision.choice)

    def _skill_weights(self, turns: Sequence[Turn]) -> dict[str, float]:
        recent = [turn.skill for turn in turns[-8:] if turn.speaker == self.framework.agent.id][-2:]
        asked = bool(turns) and turns[-1].text.rstrip().endswith("?")
        return {
            key: self.framework.at_stage(skill.prior, len(turns))
            * skill.weight
            * (skill.when_asked if asked else 1)
            * (self._settings.repeat ** recent.count(key) if key in recent[-1:] else 1)
            * (len(turns) >= skill.earliest)
            for key, skill in self.framework.skills.items()
        }

    async def _draw(
        self,
        what: str,
        among: Mapping[str, Strategy | Skill],
        prior: Mapping[str, float],
        turns: Sequence[Turn],
        plan: Plan,
        seed: int,
    ) -> Decision:
        """Drawn, since always taking the likeliest would collapse each strategy to one skill."""
        open_ones = {key: each for key, each in among.items() if prior.get(key)}
        if len(open_ones) == 1:
            return only(what, *open_ones)
        ask, lead = self._view.next_question(), self.framework.agent.next
        decision = await self._ask(
            what, ask, lead, options(open_ones), prior, self._settings.evidence, turns, plan, seed
        )
        return decision.model_copy(update={"choice": draw(decision.probabilities, derive(seed, what))})

    async def _ask(
        self,
        what: str,
        ask: str,
        lead: str,
        among: tuple[Option, ...],
        prior: Mapping[str, float],
        evidence: float,
        turns: Sequence[Turn],
        plan: Plan,
        seed: int,
    ) -> Decision:
        context = self._view.of(turns, plan.notes.get("brief"))
        try:
            return await self._selector.choose(
                Question(
                    what,
                    context,
                    ask,
                    among,
                    lead,
                    neutral=self._neutral(what),
                    prior=prior,
                    evidence=evidence,
                ),
                seed,
            )
        except OutputError:
            say_once(
                f"{self._view.model.name} named no option for some choices; those follow the prior alone."
            )
            weights = shares({option.id: prior[option.id] for option in among})
            return Decision(
                question=what,
                choice=max(weights, key=weights.__getitem__),
                method="prior",
                probabilities=weights,
            )
