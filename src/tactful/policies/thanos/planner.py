"""The planner that lets a Thanos model, or any instruct model, decide the skill."""

import asyncio
from collections.abc import Sequence

from tactful.corpora.files import key
from tactful.dialogue import Decision, Turn
from tactful.errors import InputError
from tactful.frameworks import Framework
from tactful.policies.planner import ModelGetter, Plan, Planner
from tactful.policies.thanos.mind import Habits, Mind
from tactful.policies.thanos.scenes import Scene, social_context
from tactful.policies.thanos.skills import SKILLS, name_of
from tactful.prompts import Prompts
from tactful.seeds import derive
from tactful.sync import once

TEMPERATURE = 0.7
"""Greedy explanations lead to the same skill turn after turn."""


class ThanosPlanner(Planner):
    """`assess` asks the model. `strategy` and `skill` put its answer into the framework's terms."""

    def __init__(self, framework: Framework, model: ModelGetter, prompts: Prompts) -> None:
        self._framework, self._model, self._prompts = framework, model, prompts
        self._own = {key(skill): skill for skill in framework.skills}
        mapped = framework.thanos.skills if framework.thanos else {}
        self._mapped = {key(name): skill for name, skill in mapped.items()}
        self.mind = once(self._open)

    async def _open(self) -> Mind:
        model, framework = await self._model(), self._framework
        habits = await asyncio.to_thread(Habits.of, model.name)
        for name in framework.thanos.skills if framework.thanos else ():
            if key(name) not in (*SKILLS, *habits.skills):
                raise InputError(
                    f"The {framework.name} framework: thanos.skills.{name}: Thanos has no such skill."
                )
        if not framework.thanos:  # with no mapping, the model chooses among the framework's own skills
            skills = tuple(skill for skill in self._own if not habits.recipe or skill in habits.skills)
            if not skills:
                raise InputError(
                    f"{model.name} learned none of the {framework.name} framework's skills. "
                    "Map its skills under `thanos` in the framework file."
                )
            habits = habits.model_copy(update={"skills": skills})
        return Mind(model, self._prompts, habits)

    async def assess(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        mind, framework = await self.mind(), self._framework
        names = {each.id: each.name for each in (framework.user, framework.agent)}
        named = [turn.model_copy(update={"speaker": names.get(turn.speaker, turn.speaker)}) for turn in turns]
        brief = [f"{fact}: {value}" for fact, value in plan.notes.get("brief", {}).items()]
        agent = framework.agent.name
        context = social_context(
            self._prompts, agent, given=framework.setting, personas={agent: brief} if brief else {}
        )
        explanation, skill = await mind.think(
            Scene(context, named, agent), derive(seed, "thanos"), TEMPERATURE
        )
        return plan.adding(
            Decision(question="thanos", choice=skill, method="thanos", explanation=explanation)
        )

    async def strategy(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        skill, method = self._translate(plan.outcomes["thanos"])
        strategy = self._framework.strategy_of(skill)
        return plan.adding(Decision(question="strategy", choice=strategy, method=method), strategy=strategy)

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        answer = next(each for each in plan.decisions if each.question == "thanos")
        skill, method = self._translate(answer.choice)
        # An unmapped skill's explanation argues for something that this framework's agent does not do.
        thought = f"{answer.explanation} The skill to use is {name_of(answer.choice)}."
        return plan.adding(
            Decision(question="skill", choice=skill, method=method),
            skill=skill,
            thought=None if method == "unmapped" else thought,
        )

    def _translate(self, skill: str) -> tuple[str, str]:
        """The framework's skill, and how it was found."""
        if skill in self._mapped:
            return self._mapped[skill], "mapping"
        if skill in self._own:
            return self._own[skill], "thanos"
        assert self._framework.thanos
        return self._framework.thanos.unmapped, "unmapped"
