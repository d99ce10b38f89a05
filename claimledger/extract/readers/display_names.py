"""A person's name out of the way a mail or meeting program displays it: "Roe, Ana (Sales)"."""

import re

from claimledger.english.lexicon import words
from claimledger.model.names import LEGAL_FORMS

PARTICLES = frozenset(
    "al bin da das de del della den der di do dos du el la le ter van von".split()
)
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_CREDENTIALS = frozenset(
    """
    aca acca bsc caia cams ceng cfa cfe cfp cia cima cipp cisa cism cissp cpa dds dphil esq fca
    fcca frics frm jd kc llb llm mba mbe md mph mrics msc obe pe pharmd phd pmp qc rn
    """.split()
)
_AFFILIATION = re.compile(r" via | ?[(\[|]| [-–—/@] ")


def person_name(displayed: str, address: str = "") -> str:
    """The name, with given names first and without credentials, a job or a department.

    The person's mail `address` can show that what follows a comma is a given name.
    """
    name = _AFFILIATION.split(displayed)[0].strip("'\" ")
    first, *others = (part.strip() for part in name.split(","))
    if others and _is_firm(others[0]) and not _starts_as_full_name(first, others[0]):
        return name
    generations = [part for part in others if _plain(part) in _GENERATIONS]
    others = [part for part in others if part and _plain(part) not in _GENERATIONS | _CREDENTIALS]
    if others and _is_given_name(others[0], first, address):
        first = f"{_without_credentials(others[0])} {first}"
    elif others and " " not in first:
        return name
    return ", ".join([_without_credentials(first), *generations])


def starts_with_given_name(name: str) -> bool:
    return re.split("[ -]", name.lower())[0] in words("given_names", "female_names", "male_names")


def is_ordinary(name: str) -> bool:
    """Whether it is made of everyday words, as "Action Items" is and "Grace Price" is not."""
    spelt = re.findall(r"[^\W\d_]+", name.lower())
    known = words("common_words", "jobs")
    is_known = all(word in known or word.removesuffix("s") in known for word in spelt)
    return is_known and not starts_with_given_name(name)


def _is_given_name(after: str, before: str, address: str) -> bool:
    """Whether what stands after the comma is the given name that goes with what is before it."""
    in_address = re.findall(r"[^\W\d_]+", address.partition("@")[0].lower())
    word = after.split()[0]
    is_surname = len([it for it in before.lower().split() if it not in PARTICLES]) <= 1
    if is_surname:
        return word.lower() in in_address or len(_plain(word)) == 1 or not is_ordinary(after)
    if word.isupper() and not before.isupper():
        return False
    if starts_with_given_name(before):
        return starts_with_given_name(after) and " " not in after
    is_lone_name = word == after and not is_ordinary(after)
    is_addressed = before.split()[0].lower() in in_address[:1]
    return starts_with_given_name(after) or (is_lone_name and not is_addressed)


def _is_firm(part: str) -> bool:
    return "&" in part or any(_plain(word) in LEGAL_FORMS for word in part.split()[-1:])


def _starts_as_full_name(first: str, firm: str) -> bool:
    """Whether it is "Ana Roe, Tarn Ltd", and not "Ana Roe, Ltd" or "Marsh, Roe & Co"."""
    return " " in first and " " in firm and "&" not in firm and starts_with_given_name(first)


def _without_credentials(name: str) -> str:
    kept = name.split()
    while len(kept) > 1 and _plain(kept[-1]) in _CREDENTIALS and not kept[-1].istitle():
        kept.pop()
    return " ".join(kept)


def _plain(word: str) -> str:
    return word.lower().replace(".", "").rstrip("®")
