"""The simulated user: a private brief, a situation in their own words, and one move a turn."""

import random
from collections.abc import Mapping, Sequence

from tactful.agents.writer import Writer
from tactful.dialogue import Decision, Turn
from tactful.frameworks import Framework
from tactful.frameworks.schema import Manner, Move, Speaker
from tactful.policies.planner import holds, outcomes
from tactful.seeds import derive, draw, shares


def draw_brief(speaker: Speaker, seed: int, private: str | None = None) -> dict[str, str]:
    drawn = {
        key: random.Random(derive(seed, speaker.id, key)).choice(traits).text
        for key, traits in speaker.brief.items()
    }
    return drawn | ({"private": private} if private else {})


class Seeker:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._framework: Framework = writer.view.framework

    async def situation(self, topic: str, seed: int) -> str:
        """The topic in the first person. Only this enters the chat, so "the user" never becomes a speaker."""
        if not self._framework.seeding.instruction:
            return topic
        context = self._writer.view.prompts.render("speak/seeding", framework=self._framework, topic=topic)
        written = await self._writer.write(
            context, self._framework.seeding, [], derive(seed, "situation"), template="speak/situation"
        )
        return written.text

    async def speak(self, turns: Sequence[Turn], situation: str, brief: Mapping[str, str], seed: int) -> Turn:
        user = self._framework.user
        manner: Manner = Manner() if turns else user.opener
        decisions = []
        if turns and (weights := self._moves(turns, brief)):
            move = draw(weights, derive(seed, "move"))
            manner = user.moves[move]
            decisions = [
                Decision(question="move", choice=move, method="brief", probabilities=shares(weights))
            ]
        context = self._writer.view.of(turns, {"situation": situation, **brief})
        written = await self._writer.write(context, manner, [turn.text for turn in turns], seed)
        return Turn(speaker=user.id, text=written.text, decisions=decisions, meta=written.meta)

    def _moves(self, turns: Sequence[Turn], brief: Mapping[str, str]) -> dict[str, float]:
        user = self._framework.user
        known = outcomes(next((turn.decisions for turn in reversed(turns) if turn.speaker == user.id), []))
        traits = [trait for key, each in user.brief.items() for trait in each if trait.text == brief.get(key)]
        weights = {}
        for key, move in user.moves.items():
            weight = move.weight * 0.4 if known.get("move") == key else move.weight
            for trait in traits:
                weight *= trait.moves.get(key, 1)
            if (
                weight
                and len(turns) >= move.earliest
                and holds(move.when, known)
                and self._fits(move, turns[-1])
            ):
                weights[key] = weight
        return weights

    def _fits(self, move: Move, last: Turn) -> bool:
        """Whether a move can answer the last turn. Of an unplanned turn, only its form is known."""
        if not move.after or last.skill:
            return not move.after or last.skill in move.after
        forms = (self._framework.skills[skill].form for skill in move.after)
        return any((form == "question") == last.text.endswith("?") for form in forms)
