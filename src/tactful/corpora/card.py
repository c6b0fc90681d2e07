"""The dataset card of an export: what the data is, and how it was made."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from tactful.corpora.exporters import Style
from tactful.corpora.runs import DIALOGUES, is_run, read_manifest

if TYPE_CHECKING:
    from tactful.corpora.export import Export

CARD = "README.md"
_MARK = "<!-- tactful export, format 1 -->"


def is_ours(folder: Path) -> bool:
    return (folder / CARD).is_file() and _MARK.encode() in (folder / CARD).read_bytes()


def card(name: str, export: "Export", sources: Sequence[str], style: Style, seed: int) -> str:
    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    jinja.filters["json"] = lambda value: json.dumps(value, indent=2, ensure_ascii=False)
    template = jinja.from_string((Path(__file__).parent / "card.md.jinja").read_text("utf-8"))
    origins = [origin for source in sources for origin in _origins(source)]
    return template.render(name=name, mark=_MARK, export=export, origins=origins, style=style, seed=seed)


def _origins(source: str) -> list[dict[str, Any]]:
    """Each part's name and, for a run, its manifest. Folders above it stay out of a card that is shared."""
    path = Path(source).expanduser().resolve()
    if path.name == DIALOGUES and is_run(path.parent):
        path = path.parent
    if is_run(path):
        return [{"name": path.name, "run": read_manifest(path)}]
    runs = [each for each in sorted(path.iterdir()) if is_run(each)] if path.is_dir() else []
    if runs:
        return [origin for each in sorted(path.iterdir()) for origin in _origins(str(each))]
    return [{"name": path.name if path.exists() else source, "run": None}]
