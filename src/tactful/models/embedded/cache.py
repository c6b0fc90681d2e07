"""Which token's keys and values lie in which slot of the pool.

It is a trie of tokens, so any two prompts share their common prefix: a dialogue with its past, several
questions about one transcript, or all dialogues with the system text.
"""

from collections import OrderedDict


class Node:
    __slots__ = ("children", "parent", "slot", "token", "users")

    def __init__(self, parent: "Node | None" = None, token: int = -1, slot: int = -1) -> None:
        self.parent, self.token, self.slot = parent, token, slot
        self.children: dict[int, Node] = {}
        self.users = 0


class PrefixCache:
    """A row holds a *path* from the root. Nodes that no row holds are evicted, least recently used first."""

    def __init__(self, slots: int) -> None:
        self._root = Node()
        self._unused = range(slots)
        self._idle: OrderedDict[Node, None] = OrderedDict()

    @property
    def available(self) -> int:
        return len(self._unused) + len(self._idle)

    def follow(self, path: list[Node], token: int) -> bool:
        """Extend `path` by `token` if that is cached."""
        node = (path[-1] if path else self._root).children.get(token)
        if node is None:
            return False
        node.users += 1
        self._idle.pop(node, None)
        path.append(node)
        return True

    def extend(self, path: list[Node], token: int) -> None:
        """Extend `path` by `token`, whose slot the caller is about to fill."""
        if not self.follow(path, token):
            parent = path[-1] if path else self._root
            parent.children[token] = Node(parent, token, self._take_slot())
            self.follow(path, token)

    def release(self, path: list[Node]) -> None:
        """Let go of `path` from its end, so that a node is always evicted before its parent."""
        while path:
            node = path.pop()
            node.users -= 1
            if not node.users:
                self._idle[node] = None

    def _take_slot(self) -> int:
        if self._unused:
            slot, self._unused = self._unused[0], self._unused[1:]
            return slot
        oldest, _ = self._idle.popitem(last=False)
        assert oldest.parent
        del oldest.parent.children[oldest.token]
        return oldest.slot
