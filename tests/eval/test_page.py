import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from tactful import Decision, Dialogue, Turn
from tactful.eval.findings import Chart
from tactful.eval.page import Section, write_page
from tactful.eval.tables import Table

MARKUP = '</script><img src=x onerror="document.title=1"> $\\frac$ <!-- {{ 1 + 1 }}'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())


@pytest.fixture
def page(tmp_path):
    why = Decision(
        question="skill",
        choice="question",
        method="likelihood",
        probabilities={"question": 0.75, MARKUP: 0.25},
    )
    turn = Turn(speaker="supporter", text=f"Said {MARKUP}", skill="question", decisions=[why])
    chart = Chart(MARKUP, lambda figure: figure.suptitle(MARKUP))
    sections = [Section(MARKUP, [Table(MARKUP, [MARKUP], [[MARKUP]], MARKUP), chart, MARKUP])]
    write_page(tmp_path / "a.html", MARKUP, sections, {MARKUP: [Dialogue(id=MARKUP, turns=[turn])]}, MARKUP)
    return tmp_path / "a.html"


def test_text_stays_text_and_nothing_is_fetched(page):
    html = page.read_text("utf-8")
    tags = Parsed(html).tags
    assert [tag for tag, _ in tags if tag in ("img", "script", "link")] == ["img", "script", "script"]
    assert all(
        value.startswith(("data:", "#"))
        for _, given in tags
        for name, value in given.items()
        if name in ("src", "href")
    )
    assert not re.search(r"https?://|url\(", html)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_a_browser_shows_the_dialogue_and_its_decisions(page, tmp_path):
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = [
        "--headless",
        "--no-first-run",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *(f"--disable-{each}" for each in quiet),
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    shown = Parsed(subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout)
    assert {f"Said {MARKUP}", "question", "75%"} <= set(shown.texts)
    assert [tag for tag, _ in shown.tags].count("img") == 1
