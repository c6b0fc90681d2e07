"""`tactful studio`."""

from typing import Annotated

from typer import Option

from tactful.cli import options


def command(
    port: Annotated[int | None, Option("--port", min=1, max=65535, help="[default: 2024]")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print Studio's address.")] = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    config: options.Config = None,
    framework: options.Framework = None,
    planner: options.Planner = None,
    refine: options.Refine = None,
) -> None:
    """Open the graphs in LangGraph Studio, with tracing and analytics off."""
    import os

    from tactful import studio
    from tactful.assemble import Assembly
    from tactful.config import load_settings

    file = config or os.environ.get(studio.CONFIG_VARIABLE) or None
    settings = load_settings(
        file, model=model, base_url=base_url, framework=framework, planner=planner, refine=refine
    )
    Assembly(settings)  # a mistake gets one line here, and pages of traceback in the server
    studio.run(settings, port, browser=not no_browser)
