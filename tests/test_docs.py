"""The Python in the README, the docs and examples/ runs, with every model replaced by the scripted one.

A page's blocks run in order in one namespace, in an empty folder. A block under `<!-- not run: REASON -->` is
only compiled, and what it imports from tactful must exist.
"""

import ast
import asyncio
import re
import runpy
import textwrap
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.scripted import ScriptedModel

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- not run: [^\n]+ -->\s*)?^ *```python\n(.*?)^ *```", re.S | re.M)
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text())
]


@pytest.fixture(autouse=True)
def scripted_models(tmp_path, monkeypatch):
    async def open_model(settings):
        return ScriptedModel(name=settings.name)

    monkeypatch.setattr("tactful.assemble.open_model", open_model)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_python_runs(page):
    text, namespace = page.read_text(), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        source = "\n" * text.count("\n", 0, block.start(2)) + textwrap.dedent(block[2])  # keeps line numbers
        tree = ast.parse(source, page)
        if block[1]:
            tree.body = [
                each
                for each in tree.body
                if isinstance(each, ast.ImportFrom) and each.module.startswith("tactful")
            ]
        if awaited := eval(compile(tree, page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), namespace):
            asyncio.run(awaited)


def test_the_subgraph_example(capsys):
    example = runpy.run_path(ROOT / "examples" / "subgraph.py", run_name="__main__")
    assert "9 to 5" in capsys.readouterr().out
    messages = example["state"]["messages"]
    assert len(messages) == 4 and messages[1].response_metadata["tactful"]["skill"]


def test_the_web_app_example():
    example = runpy.run_path(ROOT / "examples" / "web_app.py")
    browser = TestClient(example["app"])
    assert "not a person" in browser.get("/").text
    answer = browser.post("/reply", json={"text": "I lost my job"}).json()
    history = example["supporter"].history
    assert history(browser.cookies["visitor"])[1].text == answer["text"]
    assert browser.post("/reply", json={"text": " "}).status_code == 400
    browser.delete("/thread")
    assert history(browser.cookies["visitor"]) == []
