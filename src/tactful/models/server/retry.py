"""The one layer that retries. The HTTP client's own retries are off."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

import tenacity

from tactful.models.faults import Cause

T = TypeVar("T")
log = logging.getLogger(__name__)

LONGEST_COOLDOWN = 600.0
"""Seconds that one request waits on a rate limit. A longer limit is a daily one, so the run stops."""
_BACKOFF = tenacity.wait_exponential(multiplier=0.1, max=4) + tenacity.wait_random(0, 0.1)


class Fault(Exception):
    """One failed attempt. Its text holds no key."""

    def __init__(self, cause: Cause, what: str, retry_after: float | None = None, param: str = "") -> None:
        super().__init__(what)
        self.cause, self.retry_after, self.param = cause, retry_after, param


class Retrier:
    """Retries the requests to one server, and holds all of them back when it asks one to wait."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._resume_at = 0.0
        self._told_at = -60.0
        self.succeeded_at = 0.0

    async def run(self, attempt: Callable[[], Awaitable[T]], patience: float) -> T:
        """The result of `attempt`, or its last `Fault` once waiting longer makes no sense."""
        first_failure = backed_off = 0.0

        def give_up(state: tenacity.RetryCallState) -> bool:
            nonlocal first_failure, backed_off
            fault, now = _fault(state), monotonic()
            first_failure = first_failure or now
            if fault.cause is Cause.BUSY or fault.retry_after is not None:
                wait = max(fault.retry_after or 0, 0.1 if fault.retry_after is not None else _BACKOFF(state))
                if now - first_failure + wait > LONGEST_COOLDOWN:
                    return True
                self._resume_at = max(self._resume_at, now + wait)
                self._tell(fault, wait > 5 or now - first_failure > 5)
                if fault.cause is Cause.BUSY:
                    return False
            backed_off += state.upcoming_sleep
            # A time-out takes long, so time alone counts only while no other request gets through either.
            silent = now - max(first_failure, self.succeeded_at) > patience and state.attempt_number >= 3
            if silent or backed_off > patience:
                return True
            self._tell(fault, now - first_failure > 5)
            return False

        async def after_cooldown() -> T:
            while (wait := self._resume_at - monotonic()) > 0:
                await asyncio.sleep(wait + random.uniform(0, min(wait, 2) / 4))  # not all at the same instant
            return await attempt()

        result: T = await tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, Fault) and error.cause.passing),
            wait=_BACKOFF,
            stop=give_up,
            reraise=True,
        )(after_cooldown)
        self.succeeded_at = monotonic()
        return result

    def _tell(self, fault: Fault, noticeable: bool) -> None:
        log.debug("Retrying: %s %s.", self._address, fault)
        if noticeable and monotonic() - self._told_at > 60:
            self._told_at = monotonic()
            log.warning("Waiting, because %s %s.", self._address, fault)


def _fault(state: tenacity.RetryCallState) -> Fault:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, Fault)
    return error
