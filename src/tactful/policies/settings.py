"""The planners' sections of a settings file."""

from pydantic import Field

from tactful.documents import Section


class Voting(Section):
    """Self-consistency in the `voting` planner."""

    analyses: int = Field(3, ge=1, le=64)
    """n: analyses sampled for each question."""
    labels: int = Field(3, ge=1, le=64)
    """k: labels sampled for each analysis."""
    analysis_tokens: int = Field(60, ge=8, le=2048)


class Likelihood(Section):
    """What the `likelihood` planner weighs beside the prior by stage."""

    evidence: float = Field(0.4, ge=0, le=4)
    """The power to which the model's own preference among strategies or skills is raised."""
    off_table: float = Field(0.5, ge=0, le=1)
    """The factor on a strategy that the decision table does not name. With 0 the table is strict."""
    repeat: float = Field(0.4, gt=0, le=1)
    """The factor on a skill for each of the last two turns that used it."""
