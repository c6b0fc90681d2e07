"""Generating dialogues from Python."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tactful.config import load_settings
from tactful.corpora import load
from tactful.corpora.topics import check_topics, read_topics
from tactful.dialogue import Dialogue
from tactful.errors import InputError, OutputError
from tactful.models.given import name_or_model
from tactful.runs import run
from tactful.runs.generation import engine_for, generation
from tactful.sync import wait

log = logging.getLogger(__name__)


async def agenerate(
    topics: Iterable[str] | os.PathLike[str] | None = None,
    count: int | None = None,
    out: str | Path | None = None,
    *,
    model: Any = None,
    base_url: str | Sequence[str] | None = None,
    config: str | Path | None = None,
    engine: str = "local",
    workers: int | None = None,
    max_requests: int | None = None,
    progress: bool = False,
    **settings: Any,
) -> list[Dialogue]:
    """Write `count` dialogues and return them in order of id.

    `topics` are texts or the `Path` of a file; without them, the framework's own are used. `model` is a Hub
    id, a folder, a served name or a LangChain chat model. Any other keyword is a key of the settings file,
    such as `seed`, `planner` or `max_turns`. With `out`, the run is kept there and the same call resumes it.

    Dialogues that failed are left out, with a warning. If none finished, that is an `OutputError`.
    """
    urls = [base_url] if isinstance(base_url, str) else list(base_url or ())
    first = next(iter(urls), None)
    name, live = name_or_model(model, first)
    if live and engine == "ray":
        raise InputError("A model object cannot be sent to Ray workers. Give the model's name and base_url.")
    loaded = load_settings(config, model=name, base_url=first, **settings)
    job = generation(loaded, _topics(topics), count, live)
    chosen = engine_for(job, engine, urls, workers)
    folder = Path(tempfile.mkdtemp(prefix="tactful-") if out is None else out)
    try:
        outcome = await run(job, folder, engine=chosen, max_requests=max_requests, progress=progress)
    finally:
        if out is None:
            with suppress(OSError):
                folder.rmdir()  # only if the run never began; otherwise the error says what is in it
    if not outcome.done:
        raise OutputError(" ".join(outcome.summary().split()))
    found = {dialogue.id: dialogue for dialogue in load(folder)}
    if not outcome.complete:
        log.warning("%s", outcome.summary())
    elif out is None:
        shutil.rmtree(folder)
    return [found[each] for each in map(job.id, range(job.count)) if each in found]


def generate(
    topics: Iterable[str] | os.PathLike[str] | None = None,
    count: int | None = None,
    out: str | Path | None = None,
    **options: Any,
) -> list[Dialogue]:
    """`agenerate` as a blocking call, with the same keywords. It also works in a notebook."""
    return wait(agenerate(topics, count, out, **options))


def _topics(topics: Iterable[str] | os.PathLike[str] | None) -> list[str] | None:
    if isinstance(topics, os.PathLike):
        return read_topics(Path(topics))
    if isinstance(topics, str) and re.search(r"\.(txt|[ct]sv|jsonl?|xlsx|parquet)$", topics, re.IGNORECASE):
        raise InputError(f"A string is one topic. To read a file, pass Path({topics!r}).")
    return None if topics is None else check_topics(topics)
