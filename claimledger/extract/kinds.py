"""The kinds of thing that a name can be: person, place, firm and so on.

A name's `Kinds` is the set of those that have not yet been ruled out.
"""

Kinds = frozenset[str]

PERSON = frozenset(["person"])
PLACE = frozenset(["place"])
FIRM = frozenset(["firm"])
WORK = frozenset(["work"])
ORG = frozenset(["firm", "school", "party", "team", "body", "assembly"])
THING = ORG | PLACE | WORK
ANY = THING | PERSON

AGREEMENT = frozenset(["agreement"])

NAMES = ANY | AGREEMENT | {"account"}

NAMED: dict[str, Kinds] = {kind: frozenset([kind]) for kind in sorted(NAMES)}
NAMED |= {"org": ORG, "name": ANY, "country": PLACE, "jurisdiction": PLACE, "player": PERSON}
# Values that are recognised by their form, and not as names.
UNITS = frozenset(
    "nationality date duration time money percent email phone url iban lei address".split()
)
WRITTEN = UNITS | {"number", "code", "office", "title", "text"}
WRITTEN |= {"trade", "goods", "ware", "products", "exchange", "symbol", "spelling"}
WRITTEN |= {"epithets", "phrase", "aside", "deed", "whole", "rounded"}


def passes_for(kinds: Kinds, wanted: Kinds) -> bool:
    """Whether a name that may be any of `kinds` can be taken to be one of `wanted`.

    It can if all of its kinds are wanted, or one of only two is: Marsh Institute passes for a
    school, though it could be a firm.
    """
    return kinds <= wanted or (len(kinds) == 2 and not kinds.isdisjoint(wanted))
