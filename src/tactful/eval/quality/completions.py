"""A line of `completions.jsonl`."""

from tactful.corpora.gaps import Gap
from tactful.eval.quality.rounds import Refinement
from tactful.eval.quality.suite import Scores

RESULTS = "completions.jsonl"


class Filled(Gap):
    completed: str
    refined: str | None = None
    resampled: str | None = None
    """The control: the best of as many plain samples as refining took rounds."""
    drafts: int = 1
    """How many it took to get a usable `completed`."""
    scores: dict[str, Scores] = {}
    """For each of `original`, `completed`, `refined` and `resampled`."""
    refinement: Refinement | None = None
    control: Refinement | None = None
