"""One missing turn: remove -> complete -> score -> [refine -> [resample]]."""

from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.graph import END, START, StateGraph
from pydantic import BaseModel

from tactful.agents.completer import Completer, Completing
from tactful.agents.reviser import Guidance
from tactful.corpora.gaps import Gap, find_gaps
from tactful.dialogue import Dialogue, Turn
from tactful.eval.metric import Utterance
from tactful.eval.quality.completions import Filled
from tactful.eval.quality.critic import Critic
from tactful.graphs.refine import build_refine
from tactful.graphs.supporter import Graph, Update
from tactful.seeds import derive


class CompletionInput(BaseModel):
    turns: list[Turn] = []
    """A dialogue. Its first `[gap]` is filled, or else its first long turn is removed and filled."""
    topic: str | None = None
    gap: Gap | None = None
    """In place of `turns`, a gap that is already cut."""
    seed: int = 0


class CompletionState(CompletionInput):
    result: Filled | None = None


def build_completion(
    completer: Callable[[], Awaitable[Completer]], critic: Critic, settings: Completing, rounds: int
) -> Graph:
    async def rewrite(task: dict[str, Any], guidance: Guidance, seed: int) -> Turn:
        return await (await completer()).fill(Gap.model_validate(task), guidance, seed)

    refining = build_refine(critic, rewrite) if rounds else None
    resampling = build_refine(critic, rewrite, "resample") if rounds else None

    async def remove(state: CompletionState) -> Update:
        if not state.turns and state.gap:
            return {}
        dialogue = Dialogue(id="dialogue", topic=state.topic, turns=state.turns)
        return {"gap": find_gaps([dialogue], settings.role, settings.min_words, settings.window)[0]}

    async def complete(state: CompletionState) -> Update:
        assert state.gap
        turn = await (await completer()).fill(state.gap, Guidance(), derive(state.seed, "complete"))
        return {"result": Filled(**dict(state.gap), completed=turn.text, drafts=turn.meta["drafts"])}

    async def score(state: CompletionState) -> Update:
        result = state.result
        assert result
        scores = {
            name: await critic.suite.scores(
                Utterance(Turn(speaker=result.speaker, text=text), result.before, result.topic)
            )
            for name, text in [("original", result.original), ("completed", result.completed)]
            if text is not None
        }
        return {"result": result.model_copy(update={"scores": scores})}

    async def refine(state: CompletionState) -> Update:
        assert refining
        done = await refining.ainvoke(_task(state, rounds, "refine"))
        return _with(state, "refined", "refinement", done)

    async def resample(state: CompletionState) -> Update:
        assert resampling and state.result and state.result.refinement
        done = await resampling.ainvoke(_task(state, len(state.result.refinement.versions) - 1, "resample"))
        return _with(state, "resampled", "control", done)

    steps = [remove, complete]
    steps += [score] if critic.suite.metrics else []
    steps += [refine, resample][: 1 + settings.control] if rounds else []
    graph = StateGraph(CompletionState, input_schema=CompletionInput).add_sequence(steps)
    return graph.add_edge(START, "remove").add_edge(steps[-1].__name__, END).compile(name="completion")


def _task(state: CompletionState, rounds: int, salt: str) -> dict[str, Any]:
    assert state.gap and state.result
    return {
        "draft": Turn(speaker=state.gap.speaker, text=state.result.completed),
        "rounds": rounds,
        "context": state.gap.before,
        "topic": state.gap.topic,
        "original": state.result.scores.get("original", {}),
        "task": state.gap.model_dump(mode="json"),
        "seed": derive(state.seed, salt),
    }


def _with(state: CompletionState, text: str, record: str, done: dict[str, Any]) -> Update:
    assert state.result
    kept = done["refinement"].kept
    scores = state.result.scores | {text: kept.scores}
    return {
        "result": state.result.model_copy(
            update={text: kept.text, record: done["refinement"], "scores": scores}
        )
    }
