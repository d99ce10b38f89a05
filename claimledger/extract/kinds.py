"""The kinds of thing that a name can stand for. What is known of a name is the set still open."""

Kinds = frozenset[str]

PERSON = frozenset(["person"])
PLACE = frozenset(["place"])
FIRM = frozenset(["firm"])
WORK = frozenset(["work"])
ORG = frozenset(["firm", "school", "party", "team", "body", "assembly"])
THING = ORG | PLACE | WORK
ANY = THING | PERSON

NAMES = ANY | {"account"}

NAMED: dict[str, Kinds] = {kind: frozenset([kind]) for kind in sorted(NAMES)}
NAMED |= {"org": ORG, "name": ANY, "country": PLACE, "player": PERSON}
# Values that are recognised by their form, and not as names.
UNITS = frozenset("nationality date money percent email phone url iban lei address".split())
WRITTEN = UNITS | {"number", "code", "office", "text"}


def passes_for(kinds: Kinds, wanted: Kinds) -> bool:
    """Whether a name that may be any of `kinds` is known well enough to be one of `wanted`.

    Marsh Institute passes for a school, though it could be a firm.
    """
    return kinds <= wanted or (len(kinds) == 2 and not kinds.isdisjoint(wanted))
