"""The planner of a model from `train supporter`, which plans by writing the cue that opens its own line."""

from collections.abc import Sequence

from tactful.dialogue import Decision, Turn
from tactful.errors import InputError, OutputError
from tactful.models import Sampling
from tactful.policies.planner import Plan, Planner
from tactful.prompts.view import View
from tactful.seeds import derive

KIND = "supporter"


class OnePassPlanner(Planner):
    """The reply goes on from the same tokens, so a prefix cache reads the conversation once for both."""

    def __init__(self, view: View) -> None:
        """`view` is the supporter's, on the supporter's model."""
        if not (view.model.capabilities.prefill and view.model.capabilities.patterns):
            raise InputError(
                f"{view.model.name} can plan its own replies only where it can continue a begun answer "
                "under a constraint. Run it embedded, or name a --planner."
            )
        self._view = view

    async def skill(self, turns: Sequence[Turn], plan: Plan, seed: int) -> Plan:
        view = self._view
        skills = view.framework.skills
        due = [key for key, skill in skills.items() if len(turns) >= skill.earliest] or list(skills)
        cues = {f" ({cue}": (key, cue) for key in due for cue in skills[key].cue}
        prompt = view.prompts.extend(
            view.of(turns, plan.notes.get("brief")), "thanos/cue", name=view.speaker.name
        )
        sampling = Sampling(64, temperature=1.0, seed=derive(seed, "cue"), choices=tuple(cues))
        [drawn] = await view.model.complete(prompt, sampling)
        if drawn.text not in cues:
            raise OutputError(f"{view.model.name} wrote {drawn.text[:80]!r}, which is no skill's cue.")
        skill, cue = cues[drawn.text]
        strategy = view.framework.strategy_of(skill)
        return plan.adding(
            Decision(question="strategy", choice=strategy, method="one_pass"),
            Decision(question="skill", choice=skill, method="one_pass", explanation=cue),
            strategy=strategy,
            skill=skill,
            notes=plan.notes | {"cue": cue},
        )
