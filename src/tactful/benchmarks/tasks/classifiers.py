"""The trained classifiers that tell whether a reply shows a trait, such as politeness."""

from collections.abc import Sequence

from tactful.benchmarks.tasks.definitions import TRAITS
from tactful.corpora.files import key
from tactful.corpora.formats.counselling import ABSENT
from tactful.errors import InputError
from tactful.models.classifier import Classifier


def load_classifiers(given: Sequence[str]) -> dict[str, Classifier]:
    """By trait. `MEASURE=DIR` serves that one, and a bare `DIR` those with the label that it learned."""
    by_label: dict[str, Classifier] = {}
    by_name: dict[str, Classifier] = {}
    for each in given:
        name, equals, folder = each.partition("=")
        named = bool(equals) and name.isalnum()
        if named and name.lower() not in TRAITS:
            raise InputError(f"--classifier {each}: '{name}' is not one of {', '.join(TRAITS)}.")
        classifier = Classifier.load(folder if named else each)
        if not any(key(label) in ABSENT for label in classifier.labels):
            raise InputError(
                f"--classifier {each}: none of its labels ({', '.join(classifier.labels[:8])}) means that "
                "the trait is absent, as 'no' or '0' would. Train it on a yes-or-no label."
            )
        served = [id for id, trait in TRAITS.items() if trait.label == key(classifier.target)]
        if not named and not served:
            raise InputError(
                f"--classifier {each} learned '{classifier.target}'. Say which measure it serves, as in "
                f"emp={each} ({', '.join(TRAITS)})."
            )
        chosen, ids = (by_name, [name.lower()]) if named else (by_label, served)
        if twice := chosen.keys() & ids:
            raise InputError(f"Two classifiers would serve {min(twice)}. Name each, as in {min(twice)}=DIR.")
        chosen.update(dict.fromkeys(ids, classifier))
    return by_label | by_name


async def classified(classifier: Classifier, replies: Sequence[str]) -> list[bool]:
    return [key(label) not in ABSENT for label in await classifier.apredict(replies)]
