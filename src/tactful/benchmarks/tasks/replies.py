"""One row of the comparison: a model's replies to every case, prompted with examples or planned."""

import re
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tactful.assemble import Assembly
from tactful.benchmarks.tasks.cases import Case
from tactful.benchmarks.tasks.definitions import Task
from tactful.dialogue import Dialogue, Turn
from tactful.errors import OutputError, ServiceError
from tactful.models import Model, Prompt, Sampling
from tactful.models.together import together
from tactful.prompts.clipping import clipped
from tactful.runs import Item, Job, Worker
from tactful.seeds import derive

QUOTED_TOKENS = 100
"""The most of one fact, or of one turn in an example, that a prompt holds."""
MESSAGE_TOKENS = 8
"""Allowed for a chat template's marks around each message."""

Answer = Callable[[Item, Sequence[Turn]], Coroutine[Any, Any, Turn]]


@dataclass(frozen=True, kw_only=True)
class Replies(Job):
    """A record is the case's history and the reply. Its `meta.reworded` has the replies to the rewordings."""

    kind = "bench tasks"
    noun = "replies"

    task: Task
    assembly: Assembly
    cases: Sequence[Case]
    inputs: Mapping[str, Any]
    """What identifies the cases, examples and rewordings."""
    rewordings: Mapping[str, Mapping[str, Any]] | None

    def id(self, number: int) -> str:
        return self.cases[number].id

    def _worker(self, answer: Answer, models: Mapping[str, Model]) -> Worker:
        async def do(item: Item) -> Dialogue:
            case = self.cases[item.number]
            if self.rewordings is not None and case.id not in self.rewordings:
                raise OutputError("Its last turn has not been reworded yet.")
            texts = [case.said.text, *(self.rewordings[case.id]["texts"] if self.rewordings else ())]
            histories = [[*case.history[:-1], case.said.model_copy(update={"text": text})] for text in texts]
            reply, *others = await together(answer(item, each) for each in histories)
            meta = {"reworded": [each.text for each in others]} if others else {}
            return case.answered(reply).model_copy(update={"meta": meta})

        return Worker(do, models)

    def _facts(self, case: Case, model: Model) -> dict[str, str]:
        known = case.dialogue.meta | {"topic": case.dialogue.topic}
        values = {heading: known[key] for heading, key in self.task.facts.items() if known.get(key)}
        return {
            heading: f"{value:.10g}" if isinstance(value, float) else _quoted(str(value), model)
            for heading, value in values.items()
        }


@dataclass(frozen=True, kw_only=True)
class PromptedReplies(Replies):
    """Greedy, so that replies to rewordings differ by the wording alone."""

    examples: Sequence[Sequence[Case]]
    shots: int

    def identity(self) -> dict[str, Any]:
        writing = self.settings.writing.model_dump(include={"max_tokens", "history_tokens"})
        return dict(self.inputs) | {
            "model": self.settings.model.model_dump(
                include={"name", "context_tokens", "extra_body", "precision"}
            ),
            "shots": self.shots,
            "writing": writing,
            "prompts": self.assembly.prompts.digest(["tasks"]),
        }

    async def start(self) -> Worker:
        model = await self.assembly.model("supporter")

        async def answer(item: Item, history: Sequence[Turn]) -> Turn:
            examples = self.examples[item.number][: self.shots]
            prompt = self._prompt(model, self.cases[item.number], examples, history)
            sampling = Sampling(self.settings.writing.max_tokens, seed=derive(self.settings.seed, item.id))
            [completion] = await model.complete(prompt, sampling)
            text, whole = own_message(completion.text, self.task)
            meta = {"examples": [each.id for each in examples], "cut_off": whole and not completion.finished}
            return Turn(speaker=self.task.agent, text=text, meta=meta)

        return self._worker(answer, {"supporter": model})

    def _prompt(self, model: Model, case: Case, examples: Sequence[Case], history: Sequence[Turn]) -> Prompt:
        """With the newest turns that fit. The closest example comes last, next to them."""
        shown = [
            [(turn.speaker, _quoted(turn.text, model)) for turn in (each.said, each.reference)]
            for each in reversed(examples)
        ]

        def render(lines: Sequence[tuple[str, str]]) -> Prompt:
            return self.assembly.prompts.render(
                "tasks/reply", task=self.task, facts=self._facts(case, model), examples=shown, history=lines
            )

        def cost(text: str) -> int:
            return model.count_tokens(text) + MESSAGE_TOKENS

        room = self.settings.writing.history_tokens
        if context := model.capabilities.context_tokens:
            fixed = sum(cost(message.content) for message in render([(self.task.agent, "")]).messages)
            room = min(room, context - fixed - self.settings.writing.max_tokens)
            if room < 4 * MESSAGE_TOKENS:
                raise ServiceError(
                    f"A context of {context:,} tokens leaves {model.name} no room for turns. Lower --shots."
                )
        lines = [(self.task.user, clipped(history[-1].text, room, cost, "end"))]
        room -= cost(lines[0][1])
        for turn in reversed(history[:-1]):
            if (room := room - cost(turn.text)) < 0:
                break
            lines.insert(0, (turn.speaker, turn.text))
        return render(lines)


@dataclass(frozen=True, kw_only=True)
class PlannedReplies(Replies):
    """`settings` name the planner and its framework. `assembly` only lends its model."""

    def identity(self) -> dict[str, Any]:
        return dict(self.inputs) | Assembly(self.settings).identity()

    async def start(self) -> Worker:
        model = await self.assembly.model("supporter")
        planned = Assembly(self.settings, model)
        await planned.planner()
        sides = {self.task.agent: planned.framework.agent.id, self.task.user: planned.framework.user.id}

        async def answer(item: Item, history: Sequence[Turn]) -> Turn:
            skills = planned.framework.skills
            turns = [
                Turn(
                    speaker=sides[turn.speaker],
                    text=turn.text,
                    skill=turn.skill if turn.skill in skills else None,
                )
                for turn in history
            ]
            seed = derive(self.settings.seed, item.id, item.attempt)
            reply = await planned.reply(turns, seed, self._facts(self.cases[item.number], model))
            return reply.model_copy(update={"speaker": self.task.agent})

        return self._worker(answer, planned.opened)


def _quoted(text: str, model: Model) -> str:
    return clipped(text, QUOTED_TOKENS, model.count_tokens, "start")


def own_message(text: str, task: Task) -> tuple[str, bool]:
    """The reply without a name before it or further turns after it, and whether it ran to the text's end."""
    own = "|".join(map(re.escape, [task.agent, *task.speakers, "assistant"]))
    text = re.sub(rf"^\W*(?:{own})\W{{0,2}}:\**", "", text.strip(), flags=re.IGNORECASE)
    first, *rest = re.split(rf"(?im)^[ \t*]*(?:{own}|{re.escape(task.user)}|user)\**:", text)
    first = " ".join(first.split())
    return first[1:-1] if re.fullmatch(r'"[^"]*"', first) else first, not rest
