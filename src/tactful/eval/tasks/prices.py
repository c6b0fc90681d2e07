"""Prices as people write them, and BarStr: how well a seller's reply holds the listed price."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tactful.dialogue import Turn

PLAUSIBLE = (0.3, 1.7)
"""A number with no currency is a price only between these multiples of the listed price."""

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000}

_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|grand)\b"
_AMOUNT = re.compile(
    rf"""(?P<sign>[$£€]\s?|\busd\s?)?
    (?P<number>
        (?:(?(sign)|(?<![\w:/\#])(?<!\d[.,])) (?:\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,9}}) (?:\.\d{{1,2}})?
            (?![,.:]?\d) (?:\s?k\b)?
          | \b{_WORD} | \ba(?=\s{_SCALE}))
        (?:\s{_SCALE}(?:\s(?:and\s)?{_WORD})? | (?<=[a-z]ty)[\s-]{_WORD}){{0,6}}
    )
    (?P<currency>\s?(?:[$£€](?!\s?\d)|(?:dollars?|bucks?|usd|euros?|quid)\b))?""",
    re.VERBOSE,
)
_UNIT = re.compile(
    r"[a-z]|\s?[%\"”']|\s?x\s?\d|[\s-]?(?:(?:original|highway|freeway|more|square|sq\.?)\s)?"
    r"(?:miles?|mi|km|mpg|years?|yrs?|months?|weeks?|days?|hours?|minutes?|mins?|[ap]m|percent|inch(?:es)?|"
    r"feet|foot|ft|sqft|cm|lbs?|[gtm]b|watts?|speeds?|doors?|bed(?:room)?s?|bath(?:room)?s?|blocks?|people)\b"
)
_NOT_MONEY = re.compile(r"\b(?:mileage|odometer|model|size|iphone|galaxy|version)(?: is| of|:)?\s$")
_BEFORE_YEAR = re.compile(r"\b(?:an?|in|since|from|the|this|my|year)\s$")
_DIFFERENCE = re.compile(r"\s(?:off|more|less|extra|discount|deposit|fee)\b")
_DISOWNED = re.compile(
    r"\b(?:instead of|rather than|down from|paid|(?:bought|got|purchased) (?:it|this|them) for|extra|"
    r"knock off|take off|deposit (?:is|to|of)|(?:can[’']?t|cannot|can not|won[’']?t|couldn[’']?t) "
    r"(?:do|take|accept|pay|afford|go (?:as (?:low|high) as|down to|up to)))\s$"
)
_REFUSED = re.compile(
    r"(?: is|[’']s| seems| would be| sounds)(?: \w+){0,3} (?:too |a bit |a little |kind of )"
    r"(?:low|high|steep|much)| (?:will not|won[’']?t|doesn[’']?t) work"
)


class _Mention(NamedTuple):
    amount: float
    plausible: bool
    proposed: bool


def prices(text: str, listed: float) -> list[float]:
    """Every sum of money in `text`, in order: "$1,200", "1.2k", "80 bucks", "nine hundred", "maybe 35"."""
    return [mention.amount for mention in _mentions(text, listed)]


def offer(text: str, listed: float) -> float | None:
    """The price that `text` puts forward: its last, other than a refused price, a discount or a past cost."""
    proposed = [mention for mention in _mentions(text, listed) if mention.proposed]
    likely = [mention for mention in proposed if mention.plausible] or proposed
    return likely[-1].amount if likely else None


def bargain_strength(history: Sequence[Turn], reply: str, listed: float, seller: str) -> float | None:
    """The reply's price over the listed one; 0 outside the two sides' latest offers; None for no price."""
    price = offer(reply, listed)
    if price is None:
        return None
    bid, ask = 0.0, listed
    for turn in history:
        if (named := offer(turn.text, listed)) is None:
            continue
        if turn.speaker == seller:
            ask = named
        else:
            bid = named
    return min(price / listed, 1.0) if min(bid, ask) <= price <= max(bid, ask) else 0.0


def _mentions(text: str, listed: float) -> Iterator[_Mention]:
    text = " ".join(text.lower().split())
    for match in _AMOUNT.finditer(text):
        before, after = text[max(match.start() - 40, 0) : match.start()], text[match.end() : match.end() + 50]
        amount = _value(match["number"])
        plausible = PLAUSIBLE[0] * listed <= amount <= PLAUSIBLE[1] * listed
        if not (match["sign"] or match["currency"]):
            year = re.fullmatch(r"(?:19|20)\d\d", match["number"]) and _BEFORE_YEAR.search(before)
            pronoun = match["number"] == "one"
            if not plausible or year or pronoun or _UNIT.match(after) or _NOT_MONEY.search(before):
                continue
        aside = _DIFFERENCE.match(after) or _REFUSED.match(after) or _DISOWNED.search(before)
        yield _Mention(amount, plausible, not aside)


def _value(number: str) -> float:
    thousands = rest = 0.0
    for part in re.findall(r"[\d,.]+|[a-z]+", number):
        if _SCALES.get(part) == 1000:
            thousands, rest = (thousands + rest) * 1000, 0.0
        elif part == "hundred":
            rest *= 100
        elif part != "and":
            rest += float(part.replace(",", "")) if part[0].isdigit() else NUMBER_WORDS.get(part, 1)
    return round(thousands + rest, 2)
