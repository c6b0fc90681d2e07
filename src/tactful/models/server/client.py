"""The HTTP client for one server: langchain-openai's, on aiohttp, whose pool stays cheap at any size."""

import asyncio
import threading
import weakref
from concurrent.futures import wait
from urllib.parse import urlsplit

import httpx2
import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from tactful.models import address
from tactful.sync import background_loop

CONNECT_SECONDS = 5.0


def client_for(url: str, key: str) -> openai.AsyncOpenAI:
    """It never retries, and may be used on the background loop only."""
    json = "application/json"
    own = {"accept": json, "content-type": json, "user-agent": "tactful"}
    headers = httpx2.Headers(own | ({"authorization": f"Bearer {key}"} if key else {}))

    async def own_headers(request: httpx2.Request) -> None:
        """The client adds OpenAI's organisation, project and custom headers from the environment."""
        request.headers = headers

    http = openai.DefaultAioHttpClient(
        # 0 is no limit. Servers close idle connections after 5 s, which would race with a new request.
        limits=httpx2.Limits(max_connections=0, keepalive_expiry=4),
        follow_redirects=False,
        verify=httpx2.create_ssl_context(),
        trust_env=urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"),  # for HTTP_PROXY
        event_hooks={"request": [] if address.provider(url) == address.OPENAI else [own_headers]},
    )
    # ChatOpenAI's `invoke` renames the token cap, keeps one of `n` choices and drops `prompt_logprobs`.
    client: openai.AsyncOpenAI = ChatOpenAI(
        base_url=url,
        api_key=SecretStr(key or "none"),
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        max_retries=0,
        openai_proxy=None,
        http_async_client=http,
    ).root_async_client
    weakref.finalize(client, _close, http, background_loop())
    return client


def _close(http: httpx2.AsyncClient, loop: asyncio.AbstractEventLoop) -> None:
    closing = asyncio.run_coroutine_threadsafe(http.aclose(), loop)
    if not threading.main_thread().is_alive():  # at exit, aiohttp would complain of what is still open
        wait([closing], timeout=1)
