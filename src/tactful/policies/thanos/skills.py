"""The 39 skills. Records hold a skill's id, and prompts its name."""

from collections.abc import Iterable
from pathlib import Path

from tactful.corpora.files import key
from tactful.documents import read_yaml
from tactful.errors import InputError

_LISTED: dict[str, list[str]] = read_yaml(Path(__file__).with_name("skills.yaml"))

FAMILIES = {family: tuple(map(key, names)) for family, names in _LISTED.items()}
NAMES = {key(name): name for names in _LISTED.values() for name in names}
SKILLS = tuple(NAMES)


def name_of(skill: str) -> str:
    """Also for a label from outside the 39, such as ESConv's `question`."""
    return NAMES.get(key(skill)) or skill.replace("_", " ").title()


def vocabulary(labels: Iterable[str]) -> tuple[str, ...]:
    """The list to choose from, for data with these labels: the 39 where it has them, and else its own."""
    used = sorted(set(labels))
    others = [label for label in used if label not in NAMES]
    return (*SKILLS, *others) if 2 * len(others) < len(used) else tuple(used)


def known_skill(name: str, others: Iterable[str] = ()) -> str:
    """The id of the skill that a user named: one of the 39, or of `others`."""
    known = [*SKILLS, *sorted(set(others) - {"", *SKILLS})]
    if key(name) not in known:
        raise InputError(f"Unknown skill {name!r}. The skills: {', '.join(known)}.")
    return key(name)


def find_skill(text: str, skills: Iterable[str]) -> str | None:
    """The skill that `text` names first, in any letter case and punctuation; the longer name on a tie."""
    words = f"_{key(text)}_"
    places = [(words.find(f"_{key(skill)}_"), -len(skill), skill) for skill in skills]
    return min((place for place in places if place[0] >= 0), default=(None,))[-1]
