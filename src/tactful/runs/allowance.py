"""`--max-requests`, shared out among the items in progress."""

LEAST, MOST = 2, 8
"""A new item's allowance, as a multiple of the requests of the costliest so far."""


class Allowances:
    """Each item starts with requests set aside for it, so the cap holds on any number of machines.

    One counter for all would run out with every item in progress half done, and a small cap would then
    never finish any. So the first item runs alone to show the cost, and fewer run together near the cap.
    """

    def __init__(self, requests: int) -> None:
        self._free = requests
        self._costliest = 0
        self._out = 0

    def take(self, places: int) -> int:
        """The requests for the next of `places` items that could start now; 0 when it must wait."""
        least, most = LEAST * self._costliest, MOST * self._costliest
        if self._free < max(least if self._out else self._costliest, 1) or (self._out and not least):
            return 0
        granted = min(self._free, most or self._free, max(self._free // places, least or self._free))
        self._free -= granted
        self._out += 1
        return granted

    def settle(self, granted: int, spent: int | None) -> None:
        """Take back what an item did not spend. If that is unknown, it may have spent all."""
        self._out -= 1
        if spent is not None:
            self._free += granted - spent
            self._costliest = max(self._costliest, spent)
