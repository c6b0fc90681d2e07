"""The half of the crisis screen that needs no model: the phrases in `phrases.yaml`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from tactful.documents import Section, read_yaml, validated

_GAP = r"(?:\w+ ){0,6}"
_STAND_INS = str.maketrans("013457@$!", "oieastasi")


class _Together(Section):
    sign: str
    parts: list[str]


class _Phrases(Section):
    spellings: dict[str, list[str]]
    terms: dict[str, str]
    harmless: list[str]
    signs: dict[str, list[str]]
    together: list[_Together]
    after_handoff: list[str]
    asked: str
    agreed: str


class Rules:
    def __init__(self, phrases: _Phrases) -> None:
        self._terms = phrases.terms
        self._spellings = {form: usual for usual, forms in phrases.spellings.items() for form in forms}
        self._misspelt = self._compile(self._spellings)
        self._harmless = self._compile(phrases.harmless)
        self._signs = {sign: self._compile(patterns) for sign, patterns in phrases.signs.items()}
        self._together = [
            (each.sign, [self._compile([part]) for part in each.parts]) for each in phrases.together
        ]
        self._after_handoff = self._compile(phrases.after_handoff)
        self._asked, self._agreed = self._compile([phrases.asked]), self._compile([phrases.agreed])

    def _compile(self, patterns: Iterable[str]) -> re.Pattern[str]:
        source = "|".join(patterns).replace("~ ", _GAP)
        while term := re.search(r"<(\w+)>", source):
            source = source.replace(term[0], f"(?:{self._terms[term[1]]})")
        return re.compile(rf"\b(?:{source})\b")

    def normalise(self, text: str) -> str:
        """`text` in the one spelling that the patterns are written for."""
        text = re.sub("['’‘`\u02bc\u00b4\u2032]", "", text)
        letters = unicodedata.normalize("NFKD", text).casefold()
        text = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
        text = re.sub(r"(?<=[a-z])[013457@$!](?=[a-z])", _letter, text)  # "k1ll", "su!cide"
        text = re.sub(r"([a-z])\1{2,}", r"\1", text)  # "dieeee"
        # A line break is a space, because pasted text is often wrapped in mid-sentence.
        sentences = (re.findall(r"[^\W_]+", each) for each in re.split(r"(?<!\.)\.(?!\.)|[!?;]", text))
        text = " ".join(f"{' '.join(words)} ." for words in sentences if words)
        return self._misspelt.sub(lambda form: self._spellings[form[0]], text)

    def _read(self, messages: Sequence[str]) -> str:
        return self._harmless.sub(".", " ".join(map(self.normalise, messages)))

    def check(
        self, new: Sequence[str], earlier: Sequence[str] = (), question: str = "", handed_off: bool = False
    ) -> str | None:
        """Why the `new` messages are a sign of crisis, if they are.

        `earlier` are the same person's messages before them, and `question` is what they answer.
        """
        now = self._read(new)
        for sign, pattern in self._signs.items():
            if found := pattern.search(now):
                return f'{sign}: "{found[0]}"'
        recent = f"{self._read(earlier)} {now}"
        for sign, parts in self._together:
            phrases = [found[0] for part in parts if (found := part.search(recent))]
            if len(phrases) == len(parts) and any(part.search(now) for part in parts):
                return f"{sign}: " + " with ".join(f'"{phrase}"' for phrase in phrases)
        if handed_off and (found := self._after_handoff.search(now)):
            return f'continuing risk: "{found[0]}" after a hand-off'
        if self._agreed.match(now) and (found := self._asked.search(self.normalise(question))):
            return f'suicide or self-harm: a yes to "{found[0]}"'
        return None


def _letter(stand_in: re.Match[str]) -> str:
    # "Help!I want to die" has no stand-in: the mark ends a sentence.
    if stand_in[0] == "!" and not re.search(r"\b(?:su|suic|k|d)$", stand_in.string[: stand_in.start()][-6:]):
        return "!"
    return stand_in[0].translate(_STAND_INS)


@cache
def built_in_rules() -> Rules:
    path = Path(__file__).with_name("phrases.yaml")
    return Rules(validated(_Phrases, read_yaml(path), path))
