"""The benchmark's folder: one resumable run for each of its jobs."""

import logging
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath
from typing import Any

from tactful.corpora.runs import run_records
from tactful.runs import Job, digest, run

RESULTS = "results.json"

log = logging.getLogger(__name__)


@dataclass
class Ledger:
    out: Path
    failed: int = 0

    async def records(self, job: Job, task: str, what: str, *makers: str) -> dict[str, dict[str, Any]]:
        """The job's finished records by id, from this call or an earlier one.

        `makers` are the model and planner. Their hash keeps apart names that would make the same folder.
        """
        name = re.sub(r"[^\w.-]+", "_", PurePath(makers[0]).name)[-60:].lstrip(".")
        outcome = await run(job, self.out / task / f"{name}-{digest(makers)[:4]}-{what}")
        log.info("%s", " ".join(outcome.summary().splitlines()))
        self.failed += job.count - outcome.done
        return {record["id"]: record for _, record in run_records(outcome.out, job.results)}


def default_folder(command: object) -> Path:
    """The folder in which the same command was left unfinished, or else a new one."""
    folders = (Path("runs", f"tasks-{digest([command])[:6]}-{number}") for number in count(1))
    return next(folder for folder in folders if not (folder / RESULTS).exists())
