"""A loopback server that answers chat requests with nonsense words after a fixed delay.

It continues a begun answer, keeps to choices, and gives `n` samples and log-probabilities, in vLLM's
dialect. It is a bare socket server so as to leave the processor to the client that is being measured.
"""

import asyncio
import json
import multiprocessing
import random
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from string import ascii_uppercase
from typing import Any

NAME = "stand-in"
_WORDS = [
    a + b + c for a in "bdfgklmnprstvz" for b in ("a", "ee", "i", "o", "u") for c in ("l", "m", "n", "sk")
]


@contextmanager
def serving(latency: float) -> Iterator[str]:
    """The base URL of a stand-in that runs in a process of its own."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_main, args=(latency, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield f"http://127.0.0.1:{ours.recv()}/v1"
    finally:
        process.kill()
        process.join()


def _main(latency: float, parent: Connection) -> None:
    async def serve() -> None:
        server = await asyncio.start_server(partial(_converse, latency), "127.0.0.1", 0, backlog=4096)
        parent.send(server.sockets[0].getsockname()[1])
        await asyncio.to_thread(parent.poll, None)  # until the parent is gone, even if it was killed

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    asyncio.run(serve())


async def _converse(latency: float, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    loop = asyncio.get_running_loop()
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            due = loop.time() + latency
            if length := re.search(rb"(?i)content-length: *(\d+)", head):
                answer = _answer(await reader.readexactly(int(length[1])))
            else:
                answer = {"data": [{"id": NAME, "owned_by": "vllm", "max_model_len": 8192}]}
            body = json.dumps(answer).encode()
            await asyncio.sleep(due - loop.time())
            head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
            writer.write(head % len(body) + body)
    writer.close()


def _answer(raw: bytes) -> dict[str, Any]:
    request, rng = json.loads(raw), random.Random(raw)
    texts = [_text(request, rng) for _ in range(request.get("n", 1))]
    top = [{"token": letter, "logprob": -3 - rng.random()} for letter in ascii_uppercase[:20]]
    logprobs = {"content": [{"top_logprobs": top}]} if request.get("logprobs") else None
    return {
        "choices": [
            {"message": {"content": text}, "finish_reason": "stop", "logprobs": logprobs} for text in texts
        ],
        "usage": {"prompt_tokens": len(raw) // 4, "completion_tokens": len(" ".join(texts).split())},
    }


def _text(request: dict[str, Any], rng: random.Random) -> str:
    constraint = request.get("structured_outputs", {})
    if "choice" in constraint:
        return rng.choice(constraint["choice"])
    if "regex" in constraint:
        sentences = [" ".join(rng.choices(_WORDS, k=10)) for _ in range(8)]
        bodies = (". ".join(sentences[:count]) for count in range(1, 9))
        forms = (f'{start}{body}{end}"' for body in bodies for start in ("", " ") for end in ".?")
        return next((text for text in forms if re.fullmatch(constraint["regex"], text)), "")
    words = " ".join(rng.choices(_WORDS, k=min(16, request["max_tokens"])))
    if request.get("continue_final_message"):
        return f" {words}." if request["messages"][-1]["content"].endswith(",") else f", {words}."
    return f"{words}."
