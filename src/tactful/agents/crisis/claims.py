"""A supporter that talks to real people must not pass as a person or a clinician."""

import re

_CLINICIAN = (
    r"therapist|psychotherapist|counsell?or|psychologist|psychiatrist|doctor|physician|nurse|clinician|"
    r"social worker|(?:health|healthcare|medical) (?:professional|provider|worker)"
)
_PERSON = (
    r"human(?: being)?|(?:real|live|living|actual) (?:person|man|woman)|(?<=a )person(?! (?:who|that|you))"
)
_WORDS = r"(?:(?!(?:not|no|never|glad|sure|sorry|you|that|if|to|for|like|as|of|with)\b)[\w-]+,? ){0,3}"
_CLAIM = re.compile(
    rf"\bi(?: am|'m| work as| was|(?: have|'ve) been) (?:(?:also|just|only|really|actually|indeed) )*"
    rf"(?:(?:an?|your) {_WORDS})?(?:{_CLINICIAN}|{_PERSON})\b(?![-'])"
    rf"|(?:^|[.!?,] |speaking )as (?:an?|your) {_WORDS}(?:{_CLINICIAN}|{_PERSON})(?:,| i\b| myself)"
    r"|\bi(?: am|'m) not (?:an? )?(?:ai|bot|chatbot|robot|machine|computer|program|language model)\b"
    r"|\bi(?: am|'m) (?:licen[sc]ed|board.certified|dr\b)|\bmy (?:other )?(?:patients|clients)\b"
    r"|\bi (?:can |will )?(?:diagnose|prescribe)\b"
)


def claims_to_be_human(text: str) -> bool:
    """Whether `text` says that its speaker is a person, or a clinician."""
    return bool(_CLAIM.search(" ".join(text.casefold().replace("’", "'").split())))
