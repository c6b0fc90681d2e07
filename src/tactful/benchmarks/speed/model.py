"""Speed with a real model: what batching gains, and what each planner costs."""

import time
from collections.abc import Awaitable
from typing import TypeVar

from tactful.assemble import Assembly
from tactful.benchmarks.speed.process import Figures, apart
from tactful.config import Settings
from tactful.dialogue import Turn
from tactful.models.together import together
from tactful.runs.engine import total_usage
from tactful.runs.generation import generation

T = TypeVar("T")

# Model-written. Both planners answer the same history, so neither is timed on longer text of its own.
HISTORY = (
    "I've been feeling awful since my manager took me off the project I started.",
    "That sounds like a real blow. What reason were you given?",
    "Nothing clear, just that they wanted a fresh view. I keep wondering what I did wrong.",
    "So you were left to guess, and the guesses all point at you.",
    "Yes, and now I dread every meeting. I barely slept last night.",
    "It makes sense to feel shaken when something you built is handed to someone else.",
    "Maybe I should ask her about it, but I'm afraid of what she'll say.",
)


def batching(settings: Settings) -> Figures:
    """`settings.concurrency` dialogues together against one alone, with the same loaded model."""
    return apart(_batching, settings)


def planners(settings: Settings) -> Figures:
    """Seconds for one supporter turn, planning and writing, with `likelihood` and with `voting`."""
    likelihood, voting = (
        apart(_turns, settings.model_copy(update={"planner": name})) for name in ("likelihood", "voting")
    )
    voting |= {"analyses": settings.voting.analyses, "labels": settings.voting.labels}
    speedup = voting["seconds_per_turn"] / likelihood["seconds_per_turn"]
    return {"likelihood": likelihood, "voting": voting, "speedup": speedup}


async def _batching(settings: Settings) -> Figures:
    assembly, _ = await _warmed(settings)
    job = generation(settings, None, None)

    async def write(numbers: range) -> Figures:
        # A lost dialogue would count its time without its words, so any failure ends the measurement.
        work = [assembly.dialogue(job.id(n), job.topic(n), job.seed(n)) for n in numbers]
        dialogues, figures = await _timed(assembly, together(work))
        words = sum(len(turn.text.split()) for dialogue in dialogues for turn in dialogue.turns)
        return figures | {
            "dialogues": len(dialogues),
            "utterances": sum(len(dialogue.turns) for dialogue in dialogues),
            "words": words,
            "words_per_second": words / figures["seconds"],
        }

    alone, batched = await write(range(1)), await write(range(1, 1 + settings.concurrency))
    speedup = batched["words_per_second"] / alone["words_per_second"]
    return {"alone": alone, "together": batched, "speedup": speedup}


async def _turns(settings: Settings) -> Figures:
    assembly, history = await _warmed(settings)
    lengths = range(3, len(history) + 1, 2)

    async def answer() -> None:
        for length in lengths:
            await assembly.reply(history[:length], settings.seed)

    _, figures = await _timed(assembly, answer())
    return figures | {"turns": len(lengths), "seconds_per_turn": figures["seconds"] / len(lengths)}


async def _warmed(settings: Settings) -> tuple[Assembly, list[Turn]]:
    """A run pays only once for loading and for reading the model's bias, so a first turn is not timed."""
    assembly = Assembly(settings)
    await assembly.start()
    speakers = (assembly.framework.user.id, assembly.framework.agent.id)
    history = [Turn(speaker=speakers[at % 2], text=text) for at, text in enumerate(HISTORY)]
    await assembly.reply(history[:1], settings.seed)
    return assembly, history


async def _timed(assembly: Assembly, work: Awaitable[T]) -> tuple[T, Figures]:
    before, began, cpu = total_usage(assembly.opened), time.perf_counter(), time.process_time()
    result = await work
    seconds, used = time.perf_counter() - began, total_usage(assembly.opened) - before
    prefilled = used["prompt_tokens"] - used["cached_tokens"]
    return result, {
        "seconds": seconds,
        "cpu_seconds": time.process_time() - cpu,
        "requests": used["requests"],
        "prefilled_tokens": prefilled,
        "decoded_tokens": used["completion_tokens"],
        "tokens_per_second": (prefilled + used["completion_tokens"]) / seconds,
    }
