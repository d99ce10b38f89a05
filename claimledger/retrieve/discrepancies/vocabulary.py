"""The word lists of english/words/discrepancies.toml, in the forms that the comparison uses."""

from functools import lru_cache

from claimledger.english.lexicon import words
from claimledger.english.questions import FORMS
from claimledger.ledger.textindex.terms import stem

LIGHT = words("discrepancy_light")
NEGATORS = words("discrepancy_negators")
FIRST_PERSON = words("discrepancy_first_person")
SECOND_PERSON = words("discrepancy_second_person")
POINTERS = words("discrepancy_pointers")
BREAKS = words("discrepancy_breaks")
SETTINGS = words("discrepancy_settings")
CONDITIONS = words("discrepancy_conditions")
UNREAL = words("discrepancy_unreal")
UNSURE = words("discrepancy_unsure", "discrepancy_negators")
NOT_LITERAL = words("discrepancy_not_literal")
ASIDES = words("discrepancy_asides")
LATER = tuple(words("discrepancy_later"))
PREPOSITIONS = words("prepositions")
ADDITIONS = words("discrepancy_additions")
LABELS = words("discrepancy_labels")
SECTIONS = words("discrepancy_sections")
RECORDS = words("discrepancy_records")
DOCUMENTS = words("discrepancy_documents")
ONLY_ONE = words("discrepancy_only_one")
COMMON = words("common_words")
NAMES = words("countries", "demonyms", "regions", "cities", "male_names", "female_names")

_HEADS = {stem(form): stem(group[0]) for group in FORMS for form in group}
_PREFIXES = tuple(words("discrepancy_prefixes"))
_SHORTEST_ROOT = 3


@lru_cache(maxsize=1 << 16)
def root(word: str) -> str:
    """What all the forms of a lower-case word share: "pay" for "paid" and "paying"."""
    stemmed = stem(word)
    return _HEADS.get(stemmed, stemmed)


_stem = lru_cache(maxsize=1 << 14)(stem)


def _pairs(firsts: str, seconds: str) -> set[tuple[str, str]]:
    pairs = {(stem(a), stem(b)) for a in firsts.split("/") for b in seconds.split("/")}
    return pairs | {(b, a) for a, b in pairs}


MANY = frozenset(map(root, words("discrepancy_many")))
MUTUAL = frozenset(map(root, words("discrepancy_mutual")))
FAILING = frozenset(map(root, words("discrepancy_failing")))
OBLIGING = frozenset(map(root, words("discrepancy_obliging")))
SOLE_ROLES = frozenset(map(root, words("discrepancy_sole_roles")))
# The roots by which a question asks for each kind of figure.
ASKING = {
    kind: frozenset(map(root, words(f"discrepancy_asks_{kind}")))
    for kind in ("number", "amount", "duration", "date", "time", "ordinal")
}
VERBS = frozenset(map(root, words("discrepancy_verbs")))
_SYNONYMS = frozenset().union(*(_pairs(it, it) for it in words("discrepancy_synonyms")))
_ALTERNATIVES = frozenset().union(*(_pairs(it, it) for it in words("discrepancy_alternatives")))
_ANTONYMS = frozenset().union(*(_pairs(*it.split(":")) for it in words("discrepancy_antonyms")))
_NOT_OPPOSITES = frozenset(map(stem, words("discrepancy_not_opposites")))


PROOFS = {
    denied: frozenset(proofs.split("/"))
    for each, proofs in (it.split(":") for it in words("discrepancy_proofs"))
    for denied in each.split("/")
}


def is_proof_of(verb: str, denied: str) -> bool:
    """Whether saying `verb` is saying that one has done `denied`: "went" for "been"."""
    return verb in PROOFS.get(denied, ()) or root(verb) == root(denied)


def are_synonyms(one: str, other: str) -> bool:
    return (_stem(one), _stem(other)) in _SYNONYMS


def are_alternatives(one: str, other: str) -> bool:
    return (_stem(one), _stem(other)) in _ALTERNATIVES and _stem(one) != _stem(other)


def are_antonyms(one: str, other: str) -> bool:
    return (_stem(one), _stem(other)) in _ANTONYMS or _undoes(one, other) or _undoes(other, one)


def _undoes(longer: str, shorter: str) -> bool:
    """Whether `longer` is a form of `shorter` with a negative prefix or ending: "unpaid"."""
    if longer.endswith("less") and shorter.endswith("ful"):
        return longer.removesuffix("less") == shorter.removesuffix("ful")
    if not longer.startswith(_PREFIXES) or len(shorter) < _SHORTEST_ROOT:
        return False
    return _stem(longer) not in _NOT_OPPOSITES and any(
        _stem(longer.removeprefix(it)) == _stem(shorter)
        for it in _PREFIXES
        if longer.startswith(it)
    )
