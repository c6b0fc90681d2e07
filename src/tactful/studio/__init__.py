"""The graphs in LangGraph Studio."""

import os

from tactful.config import Settings, load_settings
from tactful.extras import needs

CONFIG_VARIABLE = "TACTFUL_CONFIG"

# langgraph.json says the same for `langgraph dev`, and a test keeps the two alike.
GRAPHS = {name: f"tactful.studio.graphs:{name}" for name in ("supporter", "self_chat", "completion")}
QUIET = {
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGSMITH_CONTROL_PLANE_API_KEY": "",  # by default the LangSmith key, with which usage is reported
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
}
# The default would let any web page read the conversations.
CORS = {
    "allow_origins": ["https://smith.langchain.com", "https://eu.smith.langchain.com"],
    "allow_methods": ["*"],
    "allow_headers": ["*"],
    "allow_credentials": True,
}


_chosen: Settings | None = None


def chosen_settings() -> Settings:
    """Those given to `run` or, under `langgraph dev`, those in the file that TACTFUL_CONFIG names."""
    return _chosen or load_settings(os.environ.get(CONFIG_VARIABLE) or None)


def run(settings: Settings, port: int | None, browser: bool) -> None:
    """LangGraph's development server, on loopback, until interrupted."""
    global _chosen
    _chosen = settings
    with needs("studio", "tactful studio"):
        from langgraph_api.cli import run_server

    run_server(
        port=port,
        graphs=GRAPHS,
        env=QUIET,
        http={"cors": CORS},
        open_browser=browser,
        n_jobs_per_worker=settings.concurrency,
    )
