"""What a provider's refusal means for a run. Providers agree on little, so status and words both count."""

import re
from collections.abc import Iterable
from enum import Enum

from tactful.errors import ServiceError


class Cause(Enum):
    """The value is what to do next."""

    KEY = "Check the key."
    QUOTA = "Add credit or raise the limit, then run the same command again."
    MODEL = "Check the model's name and the server's address."
    TOO_LONG = "Lower writing.history_tokens, or give the model a longer context."
    REFUSED = ""
    BUSY = "Lower --concurrency, or run the same command later."
    BROKEN = "Check the server's log, then run the same command again."
    UNREACHABLE = "Check that the server is running, then run the same command again."

    @property
    def fatal(self) -> bool:
        """Every later request would meet it too."""
        return self in (Cause.KEY, Cause.QUOTA, Cause.MODEL)

    @property
    def passing(self) -> bool:
        """The same request may succeed later."""
        return self in (Cause.BUSY, Cause.BROKEN, Cause.UNREACHABLE)


class Refusal(ServiceError):
    """A `ServiceError` that knows its cause, so that a back end can ask in another way."""

    def __init__(
        self, message: str, fatal: bool = False, cause: Cause = Cause.REFUSED, said: str = ""
    ) -> None:
        super().__init__(message, fatal)
        self.cause, self.said = cause, said


_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|max_model_len|maximum (model|input) length|(prompt|input) is too long",
    re.I,
)
_QUOTA = re.compile(
    r"insufficient[ _](quota|credits)|billing_hard_limit|credit balance|key limit exceeded|models-per-day"
    r"|exceeded your current quota(?!.*retry)",
    re.I,
)
_KEY = re.compile(r"(invalid|incorrect)[ _]api[ _]key|api key not valid", re.I)
_MODEL = re.compile(r"model_not_found|not a valid model|(invalid|unknown) model|model \S+ not found", re.I)
_FLAGGED = re.compile(r"moderation|flagged|guardrail|content[ _](policy|filter)", re.I)


def cause_of(status: int, said: str, retry_after: bool = False) -> Cause:
    """`status` is 200 for an error that came inside a success, without a code of its own."""
    if status == 401 or _KEY.search(said):
        return Cause.KEY
    if status == 402 and retry_after:  # OpenRouter: too much is in flight for the balance
        return Cause.BUSY
    if status == 402 or _QUOTA.search(said):
        return Cause.QUOTA
    if status == 429:
        return Cause.BUSY
    if status == 413 or _TOO_LONG.search(said):
        return Cause.TOO_LONG
    if status in (404, 405) or 300 <= status < 400 or _MODEL.search(said):
        return Cause.MODEL
    if status == 403:
        return Cause.REFUSED if _FLAGGED.search(said) else Cause.KEY
    if status == 501 or (400 <= status < 500 and status not in (408, 409, 425)):
        return Cause.REFUSED
    return Cause.BROKEN


def quotable(said: str, secrets: Iterable[str]) -> str:
    """A provider's words as one short, printable line that holds no key."""
    for secret in filter(None, secrets):
        said = said.replace(secret, "[key]")
    said = re.sub(r"\bsk-[\w*.-]{6,}|(?<=Bearer )\S+|(?<=://)[^/\s]+(?=@)", "[key]", said)
    said = " ".join("".join(each if each.isprintable() else " " for each in said[:2000]).split())
    return said.rstrip(".") if len(said) <= 240 else f"{said[:240]}…"
