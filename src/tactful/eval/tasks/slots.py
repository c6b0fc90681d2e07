"""INFORM and SUCCESS: whether a booking agent's reply carries the facts that it should."""

import re
from collections.abc import Collection, Mapping, Sequence

from tactful.eval.tasks.prices import NUMBER_WORDS

NEW_WEIGHT = 2
"""A value given in the last user turn counts this many times one given earlier."""

_SAME = {"center": "centre", "central": "centre", "moderately": "moderate", "wifi": "internet"}
_SAME |= {word: str(number) for word, number in NUMBER_WORDS.items()}
_CLOCK = re.compile(r"\b(\d{1,2})(?::(\d\d))?\s?([ap])\.?m\b|\b(\d{1,2}):(\d\d)\b")

_CAPITALISED = r"(?!I\b|I[’'])[A-Z][\w’'&-]*"
_ENTITY = re.compile(
    rf"""(?P<fixed>
        \b0\d{{2,4}}[ -]\d{{3}}[ -]?\d{{3,4}}\b                          # a phone number in groups
      | \b(?i:[a-z]{{1,2}}\d{{1,2}}\s\d[a-z]{{2}})\b                      # a postcode in two parts
      | \b\d+\s(?:{_CAPITALISED}\s){{1,3}}(?i:road|street|lane|avenue|way)\b  # an address
      | \b\w*\d\w*(?:[:.,]\d+)*(?:\s?(?i:[ap]m\b|pounds\b|gbp\b))?       # a number, time, price or code
      | \b(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?\b
      | \b(?i:{"|".join(word for word in NUMBER_WORDS if word != "one")})\b
    )
    | \b{_CAPITALISED}(?:\s(?:of\s(?:the\s)?|&\s|(?<=Bed\s)and\s)?(?!\w*\d|\w+day\b){_CAPITALISED})*""",
    re.VERBOSE,
)


def inform(reply: str, slots: Mapping[str, Sequence[str]], new: Collection[str]) -> float | None:
    """The weighted share of `slots` that the reply states, or None when there are none.

    Each slot has its accepted spellings. A yes-or-no slot such as `hotel-parking` is stated by its name.
    """
    said = _normal(reply)
    stated = total = 0
    for slot, values in slots.items():
        spellings = [slot.split("-")[-1] if value in ("yes", "no", "free") else value for value in values]
        weight = NEW_WEIGHT if slot in new else 1
        total += weight
        stated += weight * any(_normal(spelling) in said for spelling in spellings)
    return stated / total if total else None


def _normal(text: str) -> str:
    """Words between single spaces, with one spelling for each number and time of day."""
    text = _CLOCK.sub(_minutes, text.lower()).replace("guest house", "guesthouse").replace("wi-fi", "wifi")
    words = re.findall(r"[^\W_]+(?:\.\d+)?", re.sub(r"\s?[’']s\b", "s", text))
    return f" {' '.join(_SAME.get(word, word) for word in words if word != 'the')} "


def _minutes(clock: re.Match[str]) -> str:
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[1] else int(clock[4])
    return f" {hour}h{clock[2] or clock[5] or '00'} "


def entities(text: str) -> list[str]:
    """Names, numbers, times, days and codes. A lone capital that starts a sentence is not a name."""
    found = []
    for match in _ENTITY.finditer(text):
        opens = text[: match.start()].rstrip(" \"'(")[-1:] in ("", ".", "!", "?", "\n")
        if match["fixed"] or not opens or " " in match[0]:
            found.append(match[0])
    return found


def success(mean_gap: float, mean_difference: float) -> float:
    """SUCCESS from the means of |d| and of d, where d is a reply's entities less its reference's."""
    return (mean_gap + abs(mean_difference)) / 2
