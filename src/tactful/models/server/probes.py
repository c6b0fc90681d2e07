"""Finds out what a server can do with a few tiny requests.

A server accepts and then ignores most of what it does not know, so each probe looks for the effect.
"""

import logging
import re
from dataclasses import replace
from typing import Any

from tactful.errors import InputError, ServiceError
from tactful.models import address
from tactful.models.base import Message, Prompt, Sampling
from tactful.models.faults import Cause, Refusal, quotable
from tactful.models.server.connection import Connection
from tactful.models.server.dialect import Constraint, Dialect, Prefill
from tactful.models.server.wire import Reply
from tactful.models.settings import ONLY_MODEL, ModelSettings
from tactful.models.together import together

log = logging.getLogger(__name__)

COUNT = Prompt((Message("system", "Be brief."), Message("user", "Count from one to ten in words.")))
BEGUN = "Very well, I will count for you now: one, two, three"
"""Longer than the probe's cap, so that a reply which holds it is an echo and not the model's own."""
UNGUESSABLE = "zq7"

_OWNERS = {"vllm": "vLLM", "llamacpp": "llama-server"}
_OPTIONAL = ("min_p", "max_tokens", "temperature", "stop", "seed", "system")
_NO_REASONING: tuple[dict[str, Any], ...] = (
    {"chat_template_kwargs": {"enable_thinking": False}},
    {"reasoning_effort": "none"},
    {"reasoning": {"enabled": False}},
    {"reasoning_effort": "minimal"},
)


async def probe(connection: Connection, settings: ModelSettings) -> Dialect:
    listed = await connection.listing("/models", "data")
    dialect = _from_listing(listed, connection.url, settings)
    try:
        dialect, reply = await _parameters(connection, dialect)
    except Refusal as error:
        names = quotable(", ".join(str(each.get("id")) for each in listed), [])
        served = f" It serves: {names}." if error.cause is Cause.MODEL and 0 < len(listed) < 20 else ""
        raise ServiceError(f"{error}{served}", fatal=True) from None
    if reply.reasoned:
        dialect = await _without_reasoning(connection, dialect)
    probes = [_loaded_context, _constraint, *([] if dialect.thinks else [_prefill, _logprobs, _n])]
    for found in await together(each(connection, dialect) for each in probes):
        dialect = replace(dialect, **found)
    if dialect.prefill == "continue_final_message":
        reply_with_scores = await _try(connection, dialect.request(COUNT, Sampling(1), prompt_logprobs=0))
        dialect = replace(dialect, scoring=bool(reply_with_scores and reply_with_scores.prompt_scores))
    return replace(dialect, context_tokens=settings.context_tokens or dialect.context_tokens)


def _from_listing(listed: list[dict[str, Any]], url: str, settings: ModelSettings) -> Dialect:
    name = settings.name
    entry = next((each for each in listed if name in [each.get("id"), *(each.get("aliases") or ())]), {})
    if not entry and listed and name == ONLY_MODEL:
        if len(listed) > 1:
            names = quotable(", ".join(str(each.get("id")) for each in listed), [])
            raise InputError(f"{url} serves several models. Choose one with --model: {names}")
        entry, name = listed[0], str(listed[0].get("id"))
    elif not entry and len(listed) == 1 and listed[0].get("owned_by") == "llamacpp":
        entry, name = listed[0], str(listed[0].get("id"))
        log.warning("%s ignores the name %s: it serves only %s.", url, settings.name, quotable(name, []))
    adapted = next(
        (each for each in listed if entry.get("parent") and each.get("id") == entry["parent"]), entry
    )
    sizes = adapted.get("max_model_len"), entry.get("context_length"), (entry.get("meta") or {}).get("n_ctx")
    hosted = address.provider(url)
    return Dialect(
        name,
        hosted[0] if hosted else _OWNERS.get(str(entry.get("owned_by")), Dialect.server),
        next((size for size in sizes if isinstance(size, int) and size > 0), None),
        extra=settings.extra_body,
    )


async def _parameters(connection: Connection, dialect: Dialect) -> tuple[Dialect, Reply]:
    """Leaves out, one at a time, each parameter that the server refuses."""
    sampling = Sampling(16, temperature=0.5, stop=("three",), min_p=0.05)
    while True:
        try:
            return dialect, await connection.ask(dialect.request(COUNT, sampling))
        except Refusal as error:
            if error.cause is not Cause.REFUSED:
                raise
            said = error.said.lower()
            if "output limit was reached" in said:  # OpenAI, when reasoning used up the cap
                return dialect, Reply.model_validate({"choices": [{"finish_reason": "length"}]})
            named = [each for each in _OPTIONAL if re.search(rf"\b{each}\b", said)]
            # min_p is the one that is not standard, so it is the suspect when the error names nothing.
            if not (suspects := [each for each in [*named, "min_p"] if each not in dialect.refused]):
                raise
            dialect = replace(dialect, refused=dialect.refused | {suspects[0]})


async def _try(connection: Connection, body: dict[str, Any]) -> Reply | None:
    """None when the server refuses this request and would accept others."""
    try:
        return await connection.ask(body)
    except Refusal as error:
        # It has accepted this key and model, so a 403 or 404 is about the feature (OpenAI, OpenRouter).
        if error.fatal and error.cause not in (Cause.KEY, Cause.MODEL):
            raise
        return None


async def _without_reasoning(connection: Connection, dialect: Dialect) -> Dialect:
    for switch in _NO_REASONING:
        trial = replace(dialect, extra=switch | dialect.extra)
        reply = await _try(connection, trial.request(COUNT, Sampling(16)))
        if reply and not reply.reasoned:
            # OpenAI takes a temperature once reasoning is off.
            return (await _parameters(connection, replace(trial, refused=trial.refused - {"temperature"})))[0]
    return replace(dialect, thinks=True)


async def _loaded_context(connection: Connection, dialect: Dialect) -> dict[str, Any]:
    """Ollama tells the context of a model only once it is loaded."""
    if dialect.server != Dialect.server or dialect.context_tokens:
        return {}
    for entry in await connection.listing(f"{connection.url.removesuffix('/v1')}/api/ps", "models"):
        size = entry.get("context_length")
        if entry.get("name") in (dialect.model, f"{dialect.model}:latest") and isinstance(size, int):
            return {"server": "Ollama", "context_tokens": size}
    return {}


async def _prefill(connection: Connection, dialect: Dialect) -> dict[str, Any]:
    async def continues(trial: Dialect, begun: str, expected: str) -> bool:
        reply = await _try(connection, trial.request(replace(COUNT, prefill=begun), Sampling(3)))
        return bool(reply and reply.first.raw.startswith((begun, expected)))

    ways: list[Prefill] = ["trailing message", "continue_final_message"]
    for way in {"vLLM": ways[1:], Dialect.server: ways}.get(dialect.server, ways[:1]):
        trial = replace(dialect, prefill=way)
        # No fresh answer starts with a comma. The second request finds servers that trim a leading space.
        if await continues(trial, BEGUN, ",") and await continues(trial, f"{BEGUN},", " "):
            return {"prefill": way}
    return {}


async def _constraint(connection: Connection, dialect: Dialect) -> dict[str, Any]:
    sampling = Sampling(6, choices=(UNGUESSABLE,))
    ways: list[Constraint] = ["structured_outputs", "grammar", "json_schema"]
    for way in ways[2:] if dialect.thinks or address.provider(connection.url) else ways:
        trial = replace(dialect, constraint=way)
        reply = await _try(connection, trial.request(COUNT, sampling))
        if reply and (trial.unwrapped(reply.first.raw, sampling) or reply.first.raw) == UNGUESSABLE:
            return {"constraint": way}
    return {}


async def _logprobs(connection: Connection, dialect: Dialect) -> dict[str, Any]:
    for count in (20, 5):
        if reply := await _try(
            connection, dialect.request(COUNT, Sampling(1), logprobs=True, top_logprobs=count)
        ):
            return {"top_logprobs": count} if len(reply.first.top_tokens) > 1 else {}
    return {}


async def _n(connection: Connection, dialect: Dialect) -> dict[str, Any]:
    if dialect.server == "llama-server":  # it refuses more samples than it has slots
        return {}
    words = Prompt((Message("user", "Say some random words."),))
    reply = await _try(connection, dialect.request(words, Sampling(6, temperature=1.5, n=3)))
    return {"native_n": bool(reply and len({choice.raw for choice in reply.choices or ()}) > 1)}
