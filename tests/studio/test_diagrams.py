"""Run this file to redraw the diagrams in docs/studio.md from the compiled graphs."""

import re
from pathlib import Path

from tactful.studio import GRAPHS, graphs

PAGE = Path(__file__).parents[2] / "docs" / "studio.md"


def redrawn(page):
    def draw(block):
        diagram = getattr(graphs, block[2]).get_graph(xray=True).draw_mermaid()
        diagram = re.sub(
            r"(?s:\A---.*?---)|\tclassDef .*|:::\w+|</?p>", "", diagram
        )  # colours for light pages only
        return f"{block[1]}{diagram.expandtabs(2).strip()}\n```"

    page, count = re.subn(r"(<!-- graph: (\w+) -->\n```mermaid\n).*?```", draw, page, flags=re.S)
    assert count == len(GRAPHS)
    return page


def test_the_diagrams_show_the_compiled_graphs():
    page = PAGE.read_text()
    assert page == redrawn(page), "Run: python tests/studio/test_diagrams.py"


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text()))
