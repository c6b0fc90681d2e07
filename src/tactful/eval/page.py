"""One self-contained HTML page of tables, charts and dialogues. It works offline."""

import base64
import hashlib
import io
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from tactful.corpora.files import replacing
from tactful.dialogue import Dialogue
from tactful.eval.findings import Chart
from tactful.eval.tables import Cell, Table, shown
from tactful.extras import needs

BROWSED = 2000
"""The most dialogues of one corpus that a page holds, so that it still opens at once."""
COLOURS = ["#2563c9", "#e07b1a", "#2a9d6f", "#c9437a", "#7a5bd1", "#2aa5b8", "#8a6d3b", "#7d8590"]
_TEMPLATES = Path(__file__).parent / "templates"
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tactful",
    "text.parse_math": False,  # a dollar sign in a label is a dollar sign
}


class Section(NamedTuple):
    title: str
    parts: Sequence[Table | Chart | str]
    """A string is a paragraph."""


def write_page(
    path: Path,
    title: str,
    sections: Sequence[Section],
    corpora: Mapping[str, Sequence[Dialogue]] | None = None,
    subtitle: str = "",
) -> None:
    """`corpora`, by name, go into a searchable browser at the end. Every string is shown as text."""
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
    )
    jinja.filters |= {"split_interval": _split_interval, "image": _image}
    jinja.tests |= {
        "table": lambda part: isinstance(part, Table),
        "chart": lambda part: isinstance(part, Chart),
    }
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = (_TEMPLATES / "browser.js").read_text("utf-8")
    browsed = [
        {
            "name": name,
            "total": len(dialogues),
            "dialogues": [_browsed(dialogue) for dialogue in dialogues[:BROWSED]],
        }
        for name, dialogues in (corpora or {}).items()
    ]
    page = jinja.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=sections,
        corpora=browsed,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8", newline="\n")


def _split_interval(cell: Cell) -> tuple[str, str]:
    """A figure and its interval, which is set smaller."""
    match = re.fullmatch(r"([-\d.,%]+) (\[[-\d.,% ]+\].*)", shown(cell))
    return (match[1], match[2]) if match else (shown(cell), "")


def _browsed(dialogue: Dialogue) -> dict[str, Any]:
    unshown: Any = {"meta": True, "turns": {"__all__": {"meta"}}}
    return dialogue.model_dump(mode="json", exclude_defaults=True, exclude=unshown)


def _image(chart: Chart) -> str:
    """As an image, where an SVG can run no script and fetch nothing."""
    with needs("eval", "Drawing a report's charts"):
        from matplotlib import cycler, rc_context
        from matplotlib.figure import Figure
    svg = io.BytesIO()
    with rc_context(_STYLE | {"axes.prop_cycle": cycler(color=COLOURS)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text with its own fonts
        figure = Figure(figsize=chart.size, layout="constrained")
        chart.draw(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
