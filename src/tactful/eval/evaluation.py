"""Metric groups run on a corpus, and what they found as JSON, tables or a page."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from tactful.corpora.discovery import choose, discover
from tactful.corpora.files import key
from tactful.eval.findings import Findings, rows_table
from tactful.eval.page import Section, write_page
from tactful.eval.study import Study
from tactful.eval.tables import Table

FORMAT_VERSION = 1
GROUPS = "tactful.eval.groups"
ALIASES = {"diversity": ("distinct", "similarity"), "judges": ("rubric", "pairwise")}
_INTERVALS = "Brackets hold 95% intervals, by dialogue."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    study: Study
    groups: dict[str, Findings]

    def to_json(self) -> dict[str, Any]:
        """The corpus's figures by group, and the reference's in the same shape under `against`."""
        ours, *theirs = [
            {"corpus": corpus.name} | {name: found.values[at] for name, found in self.groups.items()}
            for at, corpus in enumerate(self.study.corpora)
        ]
        return {"format_version": FORMAT_VERSION, **ours} | ({"against": theirs[0]} if theirs else {})

    def tables(self) -> list[Table]:
        """The headline comes last, where a terminal leaves it in view."""
        details = [table for found in self.groups.values() for table in found.all_tables()]
        return details + self._headline()

    def write_report(self, path: Path) -> None:
        sections = [Section("Headline", [table]) for table in self._headline()]
        for found in self.groups.values():
            first, *others = found.all_tables()
            sections.append(Section(found.title, [first, *found.charts, *others]))
        corpora = {corpus.name: corpus.dialogues for corpus in self.study.corpora}
        write_page(path, " against ".join(corpora), sections, corpora, "Dialogue evaluation by tactful")
        log.info("Wrote %s", path)

    def _headline(self) -> list[Table]:
        rows = [row for found in self.groups.values() for row in found.rows if row.headline]
        names = [corpus.name for corpus in self.study.corpora]
        return [rows_table("Headline", names, rows, _INTERVALS)] if rows and len(self.groups) > 1 else []


def named_groups(names: Sequence[str]) -> dict[str, ModuleType]:
    chosen = [choose(GROUPS, part, "--metrics") for name in names for part in ALIASES.get(key(name), [name])]
    return {name: group for name, group in discover(GROUPS).items() if group in chosen}


async def evaluate(study: Study, names: Sequence[str] = ()) -> Evaluation:
    """Run the groups in `names`, or with none those that suit the study."""
    names = names or [name for name, group in discover(GROUPS).items() if group.by_default(study)]
    results = {}
    for name, group in named_groups(names).items():
        title = (group.__doc__ or name).splitlines()[0].rstrip(".")
        results[name] = Findings(title, [corpus.name for corpus in study.corpora])
        await group.measure(study, results[name])
    return Evaluation(study, results)
