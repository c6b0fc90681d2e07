"""`tactful serve`."""

import os
import sys
from typing import Annotated

from typer import Option

from tactful.cli import options
from tactful.cli.chat import warm


def command(
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Any but loopback needs a key in TACTFUL_SERVE_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", min=0, max=65535, help="0 picks a free one.")] = 8000,
    concurrency: options.Concurrency = None,
    max_waiting: Annotated[
        int, Option("--max-waiting", min=0, help="Requests that may wait their turn.")
    ] = 64,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    framework: options.Framework = None,
    planner: options.Planner = None,
    refine: options.Refine = None,
    seed: options.Seed = None,
) -> None:
    """Serve the supporter through OpenAI's chat API."""
    from tactful.server import KEY_VARIABLE, create_app, listen, serve
    from tactful.supporter import Supporter

    key = os.environ.get(KEY_VARIABLE, "").strip() or None
    supporter = Supporter(
        model, base_url, framework=framework, planner=planner, refine=refine, config=config, seed=seed
    )
    with listen(host, port, has_key=bool(key)) as listener:
        warm(supporter)
        concurrency = concurrency or supporter.settings.concurrency
        app = create_app(supporter, api_key=key, concurrency=concurrency, max_waiting=max_waiting)
        address, port, *_ = listener.getsockname()
        shown = f"[{address}]" if ":" in address else address
        print(f"Serving at http://{shown}:{port}/v1", file=sys.stderr, flush=True)
        serve(app, listener)
