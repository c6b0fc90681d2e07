"""The job behind `complete`: one gap an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tactful.assemble import Assembly
from tactful.config import Settings
from tactful.corpora.gaps import Gap, find_gaps
from tactful.corpora.runs import run_records
from tactful.dialogue import Dialogue
from tactful.documents import validated
from tactful.errors import InputError
from tactful.eval.quality.completions import RESULTS, Filled
from tactful.runs.job import Item, Job, Worker, digest
from tactful.seeds import derive


@dataclass(frozen=True, kw_only=True)
class Completion(Job):
    kind = "complete"
    results = RESULTS
    noun = "completions"

    gaps: Sequence[Gap]
    """All that the corpus has, in seeded order, so that a larger count goes on where a smaller one ended."""

    def id(self, number: int) -> str:
        return self.gaps[number].id

    def identity(self) -> dict[str, Any]:
        assembly, settings = Assembly(self.settings), self.settings
        shared = assembly.identity()
        return {key: shared[key] for key in ("model", "roles", "seed", "refine", "writing")} | {
            "completing": settings.completing,
            "refining": shared["refining"]
            | {"reference": digest([assembly.critic("explanation").reference])},
            "prompts": assembly.prompts.digest(["complete"]),
            "corpus": digest(self.gaps),
        }

    async def start(self) -> Worker:
        assembly = Assembly(self.settings)
        graph = assembly.completion_graph()
        await assembly.model("supporter")
        await assembly.critic("explanation").suite.scorer()

        async def do(item: Item) -> Filled:
            seed = derive(self.settings.seed, item.id, item.attempt)
            return (await graph.ainvoke({"gap": self.gaps[item.number], "seed": seed}))["result"]

        return Worker(do, assembly.opened)

    def finished(self, out: Path) -> list[Filled]:
        """Those of this job's gaps that the folder holds, in the corpus's order of turns."""
        wanted = {gap.id for gap in self.gaps[: self.count]}
        stored = [validated(Filled, value, where) for where, value in run_records(out, RESULTS)]
        return sorted(
            (each for each in stored if each.id in wanted),
            key=lambda each: (each.dialogue, int(each.id.rpartition(":")[2])),
        )


def completion(settings: Settings, dialogues: Sequence[Dialogue], count: int | None) -> Completion:
    wanted = settings.completing
    if wanted.control and not settings.refine:
        raise InputError("--control resamples at the budget of --refine. Give --refine N too.")
    gaps = find_gaps(dialogues, wanted.role, wanted.min_words, wanted.window)
    gaps.sort(key=lambda gap: derive(settings.seed, "order", gap.id))
    return Completion(settings=settings, count=min(count or len(gaps), len(gaps)), gaps=gaps)
