"""Three rewordings of each case's last user turn, the same for every model, for context consistency."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tactful.assemble import Assembly
from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.definitions import LEAD_INS
from tactful.dialogue import Turn
from tactful.eval.overlap import words
from tactful.eval.tasks.slots import inform
from tactful.models import Sampling
from tactful.models.embeddings import embedder
from tactful.prompts.clipping import clipped
from tactful.runs import Item, Job, Worker, digest
from tactful.seeds import derive

REWORDINGS = 3
DRAFTS = 6
MAX_TOKENS = 200
SAME_MEANING = 0.7
"""The least cosine between the embeddings of a turn and its rewording."""
_ANSWERING = re.compile(
    r"\b(?:sorry|apolog|unable|cannot|certainly|of course|glad|welcome|reword|i can help|i recommend|"
    r"you(?:'re| are) looking|you (?:can|should|need)|here(?:'s| is| are))"
)
"""Small models often answer the turn instead, in words close enough to pass for its meaning."""


@dataclass(frozen=True, kw_only=True)
class Rewording(Job):
    """A record has `texts`, and `written`: how many of them the model wrote. The rest add a lead-in."""

    kind = "bench tasks"
    results = "rewordings.jsonl"
    noun = "reworded turns"

    judge: Assembly
    cases: Sequence[Case]
    corpus: str

    def id(self, number: int) -> str:
        return self.cases[number].id

    def identity(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus,
            "judge": self.settings.model_for("judge").name,
            "seed": self.settings.seed,
            "prompts": digest([self.judge.prompts.digest(["tasks"]), LEAD_INS]),
        }

    async def start(self) -> Worker:
        model = await self.judge.model("judge")

        async def do(item: Item) -> dict[str, Any]:
            said = self.cases[item.number].said
            text = clipped(said.text, MAX_TOKENS, model.count_tokens, "end")
            sampling = Sampling(
                max_tokens=model.count_tokens(text) * 3 // 2 + 10,
                temperature=0.9,
                seed=derive(self.settings.seed, item.id, item.attempt),
                n=DRAFTS,
                stop=("\n",),
                min_p=0.05,
            )
            drafts = await model.complete(self.judge.prompts.render("tasks/reword", text=text), sampling)
            kept = await faithful(said, [draft.text.strip(' "') for draft in drafts if draft.finished])
            texts = [*kept, *(f"{lead_in} {said.text}" for lead_in in LEAD_INS)][:REWORDINGS]
            return {"texts": texts, "written": min(len(kept), REWORDINGS)}

        return Worker(do, {"judge": model})


async def faithful(said: Turn, drafts: Sequence[str]) -> list[str]:
    """The drafts that differ from the turn and each other, but keep its numbers, slot values and meaning."""

    def facts(text: str) -> object:
        stated = [inform(text, {slot: values}, ()) for slot, values in said.meta.get("slots", {}).items()]
        return set(re.findall(r"\d+", text)), stated, set(_ANSWERING.findall(text.lower()))

    longest = 1.5 * len(said.text) + 25
    distinct = {tuple(words(text)): text for text in drafts if words(text) not in ([], words(said.text))}
    texts = [text for text in distinct.values() if facts(text) == facts(said.text) and len(text) <= longest]
    original, *vectors = await embedder().aembed([said.text, *texts])
    return [text for text, vector in zip(texts, vectors, strict=True) if vector @ original >= SAME_MEANING]
