"""Each module here writes one format, and its name is the value for `--to`.

A module has `SUFFIX` (`.jsonl`, `.csv` or `.parquet`) and
`rows(dialogue: Dialogue, style: Style) -> Iterable[dict[str, Any]]`. One that follows the options of
`Style` states `STYLED = True`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    assistant: str
    """The speaker whose turns a model is to learn."""
    plan: bool = False
    """Put the plan before each reply."""
    alternate: bool = False
    """Join consecutive turns of one role, start with the user and end with the assistant."""
    system: str | None = None
