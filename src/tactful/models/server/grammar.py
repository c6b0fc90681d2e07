"""A regular expression as a GBNF grammar, the only form of constraint that llama-server takes for text."""

import re
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]  # the standard library's only regex parser
from typing import Any

_CATEGORIES = {"CATEGORY_DIGIT": "0-9", "CATEGORY_WORD": "0-9A-Za-z_", "CATEGORY_SPACE": r" \t\r\n"}


@lru_cache(maxsize=256)
def gbnf(pattern: str) -> str:
    """Raises ValueError for what a grammar cannot say, such as a look-ahead."""
    try:
        return f"root ::= {_sequence(_parser.parse(pattern))}"
    except (KeyError, re.error) as error:
        raise ValueError(f"a grammar cannot express {error}") from None


def _sequence(nodes: Any) -> str:
    return " ".join(_node(str(kind), value) for kind, value in nodes) or '""'


def _node(kind: str, value: Any) -> str:
    match kind:
        case "LITERAL":
            return f'"{_character(value)}"'
        case "NOT_LITERAL":
            return f"[^{_character(value)}]"
        case "ANY":
            return r"[^\n]"
        case "IN" if len(value) == 1 and "_NOT_" in str(value[0][1]):
            return f"[^{_CATEGORIES[str(value[0][1]).replace('NOT_', '')]}]"
        case "IN":
            return f"[{''.join(_member(str(sort), member) for sort, member in value)}]"
        case "BRANCH":
            return f"({' | '.join(_sequence(branch) for branch in value[1])})"
        case "SUBPATTERN":
            return f"({_sequence(value[-1])})"
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, repeated = value
            return f"({_sequence(repeated)}){{{least},{'' if most == _parser.MAXREPEAT else most}}}"
    raise KeyError(kind)


def _member(kind: str, value: Any) -> str:
    match kind:
        case "NEGATE":
            return "^"
        case "LITERAL":
            return _character(value)
        case "RANGE":
            return f"{_character(value[0])}-{_character(value[1])}"
    return _CATEGORIES[str(value)]


def _character(code: int) -> str:
    return chr(code) if code < 128 and chr(code).isalnum() else f"\\U{code:08X}"
