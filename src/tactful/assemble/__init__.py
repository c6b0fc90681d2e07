"""Validated settings become live models, agents and graphs, here and nowhere else."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from tactful.agents.completer import Completer
from tactful.agents.crisis import CrisisScreen
from tactful.agents.reviser import Reviser
from tactful.agents.seeker import Seeker
from tactful.agents.supporter import Responder
from tactful.agents.writer import Writer
from tactful.assemble import naming
from tactful.config import Role, Settings
from tactful.dialogue import Dialogue, Turn
from tactful.errors import InputError
from tactful.eval.quality.critic import Critic
from tactful.eval.quality.reference import BuiltIn
from tactful.frameworks import load_framework
from tactful.frameworks.schema import Speaker
from tactful.graphs.completion import build_completion
from tactful.graphs.refine import refine_replies
from tactful.graphs.self_chat import build_self_chat
from tactful.graphs.supporter import Graph, build_supporter
from tactful.models import Model, ModelSettings, open_model
from tactful.models.classifier import Classifier
from tactful.policies.learned import LearnedPlanner
from tactful.policies.likelihood import LikelihoodPlanner
from tactful.policies.one_pass import OnePassPlanner
from tactful.policies.planner import Planner
from tactful.policies.table import TablePlanner
from tactful.policies.thanos import ThanosPlanner
from tactful.policies.voting import VotingPlanner
from tactful.prompts import Prompts
from tactful.prompts.view import View
from tactful.sync import once


class Assembly:
    """Checks the settings at once, and opens each model on first use."""

    def __init__(self, settings: Settings, model: Model | None = None) -> None:
        """`model` serves every role that the settings give no model of its own."""
        self.settings = settings
        self.framework = load_framework(settings.framework)
        if settings.crisis_resources:
            crisis = self.framework.crisis.model_copy(update={"resources": settings.crisis_resources})
            self.framework = self.framework.model_copy(update={"crisis": crisis})
        self.prompts = Prompts(settings.prompts)
        for feature in settings.thresholds:
            if feature not in self.framework.features:
                raise InputError(
                    f"thresholds.{feature}: the {self.framework.name} framework has no such feature."
                )
        self._planner_kind, self._planner_source = naming.planner_kind(settings, self.framework)
        self._given = model
        self.opened: dict[str, Model] = {}
        """By role, the models in use so far."""
        self._getters: dict[ModelSettings, Callable[[], Awaitable[Model]]] = {}
        self._critics: dict[BuiltIn, Critic] = {}
        self.planner, self.responder = once(self._planner), once(self._responder)
        self._seeker, self._reader = once(self._make_seeker), once(self._table_planner)

    async def model(self, role: Role) -> Model:
        if role not in self.opened:
            given = self._given if role not in (*self.settings.roles, "scorer") else None
            self.opened[role] = given or await self._open(self.settings.model_for(role))
        return self.opened[role]

    def _open(self, settings: ModelSettings) -> Awaitable[Model]:
        return self._getters.setdefault(settings, once(partial(open_model, settings)))()

    async def start(self) -> None:
        """Open all that self-chat needs, so that a bad model or planner stops a run before it begins."""
        for getter in (self.planner, self.responder, self._seeker, self._reader):
            await getter()
        if self.settings.refine:
            await self.critic("support").start()

    async def _view(self, role: Role, speaker: Speaker) -> View:
        reserve = self.settings.writing.max_tokens + 160
        if self._planner_kind == "voting":
            steps = max((len(each.analysis) for each in self.framework.features.values()), default=0)
            reserve += (max(steps, 2) + 1) * (self.settings.voting.analysis_tokens + 50)
        history = self.settings.writing.history_tokens
        return View(self.framework, speaker, await self.model(role), self.prompts, history, reserve)

    async def _make_seeker(self) -> Seeker:
        return Seeker(Writer(await self._view("seeker", self.framework.user), self.settings.writing))

    async def _responder(self) -> Responder:
        shows = None
        if folder := self.settings.writing.fidelity:
            classifier = await asyncio.to_thread(Classifier.load, folder)
            if not set(classifier.labels) & set(self.framework.skills):
                raise InputError(
                    f"writing.fidelity: {folder} knows none of the {self.framework.name} skills."
                )

            async def shows(skill: str, text: str) -> bool:
                return skill not in classifier.labels or await classifier.apredict([text]) == [skill]

        return Responder(
            Writer(await self._view("supporter", self.framework.agent), self.settings.writing), shows
        )

    async def _table_planner(self) -> TablePlanner:
        """It also reads the endings, whichever planner picks the skills."""
        view, settings = await self._view("planner", self.framework.agent), self.settings
        if self._planner_kind == "voting":
            return VotingPlanner(view, settings.voting, settings.thresholds)
        return LikelihoodPlanner(view, settings.likelihood, settings.thresholds, settings.voting.labels)

    async def _planner(self) -> Planner:
        if self._planner_kind == "none":
            return Planner()
        if self._planner_kind == "planner":
            assert self._planner_source
            return await asyncio.to_thread(LearnedPlanner.load, self._planner_source, self.framework)
        if self._planner_kind == "supporter":
            return OnePassPlanner(await self._view("supporter", self.framework.agent))
        if self._planner_kind == "thanos":
            planner = await asyncio.to_thread(ThanosPlanner, self.framework, self._thanos_model, self.prompts)
            await planner.mind()
            return planner
        return await self._reader()

    async def _thanos_model(self) -> Model:
        if not self._planner_source:
            return await self.model("planner")
        settings = self.settings.model_for("planner").model_copy(update={"name": self._planner_source})
        return self.opened.setdefault("thanos", await self._open(settings))

    def critic(self, kind: BuiltIn) -> Critic:
        """`kind` names the built-in reference statistics, for settings that give none."""
        if kind not in self._critics:
            self._critics[kind] = Critic(self.settings.refining, partial(self.model, "scorer"), kind)
        return self._critics[kind]

    async def _completer(self) -> Completer:
        settings = self.settings
        return Completer(await self.model("supporter"), self.prompts, settings.completing, settings.writing)

    def completion_graph(self) -> Graph:
        critic = self.critic("explanation")
        return build_completion(once(self._completer), critic, self.settings.completing, self.settings.refine)

    def supporter_graph(self, *, screen: bool = True, stream: bool = False) -> Graph:
        """One turn. The settings' `crisis_screen`, where given, overrules `screen`."""
        screening = None
        if screen if self.settings.crisis_screen is None else self.settings.crisis_screen:
            screening = CrisisScreen(partial(self.model, "planner"), self.prompts)
        refine = None
        if rounds := self.settings.refine:
            refine = refine_replies(self.critic("support"), Reviser(self.responder, self.prompts), rounds)
        return build_supporter(
            self.framework, self.planner, self.responder, screen=screening, refine=refine, stream=stream
        )

    @cached_property
    def _turn_graph(self) -> Graph:
        return self.supporter_graph(screen=False)

    @cached_property
    def self_chat_graph(self) -> Graph:
        return build_self_chat(
            self.framework,
            self._seeker,
            self._turn_graph,
            self.responder,
            self._reader,
            self.settings.max_turns,
            planned=self._planner_kind != "none",
        )

    async def reply(self, turns: Sequence[Turn], seed: int, brief: Mapping[str, str] | None = None) -> Turn:
        """One planned turn after `turns`. `brief` is what the agent alone knows."""
        state = await self._turn_graph.ainvoke(
            {"turns": list(turns), "seed": seed, "brief": dict(brief or {})}
        )
        return state["reply"]

    async def dialogue(
        self, id: str, topic: str, seed: int, on_turn: Callable[[Turn], None] | None = None, attempt: int = 0
    ) -> Dialogue:
        """One self-chat. Another `attempt` draws other text, with the same briefs."""
        state: dict[str, Any] = {}
        shown = 0
        start = {"topic": topic, "seed": seed, "attempt": attempt}
        async for state in self.self_chat_graph.astream(start, stream_mode="values"):
            for turn in state.get("turns", [])[shown:] if on_turn else ():
                on_turn(turn)  # type: ignore[misc]
                shown += 1
        return Dialogue(
            id=id,
            framework=self.framework.name,
            topic=topic,
            end_reason=state["end_reason"],
            turns=state["turns"],
            meta={key: state[key] for key in ("situation", "brief", "agent_brief") if state[key]},
        )

    def identity(self) -> dict[str, Any]:
        return naming.identity(self.settings, self.framework, self.prompts, self._given)
