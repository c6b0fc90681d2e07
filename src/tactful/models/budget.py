"""A cap on the requests that a piece of work may send, to whichever models."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class BudgetSpent(Exception):
    """Not a TactfulError, so that nothing retries it or falls back to another method."""


@dataclass
class Budget:
    limit: int | None
    spent: int = 0


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def allow(limit: int | None) -> Iterator[Budget]:
    """Counts the requests of this task and of those that it starts, and refuses any past `limit`."""
    budget = Budget(limit)
    token = _current.set(budget)
    try:
        yield budget
    finally:
        _current.reset(token)


def spend() -> None:
    """A back end calls this before each request that it sends."""
    if budget := _current.get():
        if budget.limit is not None and budget.spent >= budget.limit:
            raise BudgetSpent
        budget.spent += 1
