"""What both tasks begin with: a planning model, and a sample of turns."""

from collections.abc import Sequence

from tactful.assemble import Assembly
from tactful.policies.thanos.mind import Habits, Mind
from tactful.training.quality import QualityFilter
from tactful.training.targets import Target, sample


async def planning_mind(assembly: Assembly) -> Mind:
    model = await assembly.model("planner")
    return Mind(model, assembly.prompts, Habits.of(model.name))


async def drawn(
    assembly: Assembly, targets: Sequence[Target], count: int, minimum: float | None
) -> list[Target]:
    """A sample of the targets, less those that fail the quality filter."""
    settings = assembly.settings
    chosen = sample(targets, count, settings.seed)
    if minimum is None:
        return chosen
    judge = await assembly.model("judge")
    return await QualityFilter(judge, assembly.prompts, minimum, settings.seed).keep(
        chosen, settings.concurrency
    )
