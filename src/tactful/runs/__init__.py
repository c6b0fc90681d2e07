"""Bulk runs that can be stopped at any moment and resumed: a `Job`, done by an engine, stored in a folder."""

from tactful.runs.job import Item, Job, Worker, digest
from tactful.runs.progress import progress_bar
from tactful.runs.runner import Outcome, run

__all__ = ["Item", "Job", "Outcome", "Worker", "digest", "progress_bar", "run"]
