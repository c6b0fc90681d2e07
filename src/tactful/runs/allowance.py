"""`--max-requests`, shared out among the items in progress."""

HEADROOM = 2
"""A new item is allowed at least this many times the requests of the costliest so far."""


class Allowances:
    """Each item starts with requests set aside for it, so the cap holds on any number of machines.

    One counter for all would run out with every item in progress half done, and a small cap would then
    never finish any. So the first item runs alone to show the cost, and fewer run together near the cap.
    """

    def __init__(self, requests: int) -> None:
        self._free = requests
        self._costliest = 0
        self._ample = 0
        self._out = 0

    def take(self, places: int) -> int:
        """The requests for the next of `places` items that could start now; 0 when it must wait."""
        if not self._out and self._free < max(self._costliest, 1):
            return 0
        if self._out and (not self._ample or self._free < self._ample):
            return 0
        granted = min(self._free, max(self._free // places, self._ample)) if self._ample else self._free
        self._free -= granted
        self._out += 1
        return granted

    def settle(self, granted: int, spent: int) -> None:
        self._free += granted - spent
        self._out -= 1
        self._costliest = max(self._costliest, spent)
        self._ample = HEADROOM * self._costliest
