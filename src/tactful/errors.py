"""The three kinds of error. Each message is one line: what was wrong, where, and what to do next."""


class TactfulError(Exception):
    """Base of every error that tactful raises on purpose."""


class InputError(TactfulError, ValueError):
    """The caller's mistake: a bad argument, file or setting. It stops a run; the command line exits 2."""


class ServiceError(TactfulError):
    """A model, server or disk failed.

    A `fatal` one would fail every later request too (wrong key, no quota, full disk), so it stops a run.
    Any other fails only the item that met it.
    """

    def __init__(self, message: str, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal


class OutputError(TactfulError):
    """The model answered, but with nothing usable. It fails only the item that met it."""
