"""Which sides of a conflict are likely to be one entity, under two forms of its name.

The test is stricter than `name_similarity`'s, since it comes with the command that would close the
conflict. A change to either alters the result of every read that shows a conflict.
"""

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import combinations

from claimledger.algebra.conflicts import InstantConflict
from claimledger.algebra.name_similarity import Parts, is_short_for, likeness, parts_of
from claimledger.model.formats import SECOND
from claimledger.model.names import mark_of, name_key
from claimledger.results import Entity, LikelyLink

# Every pair of sides is compared, so a conflict with more is left to `duplicates`.
_MOST_SIDES = 30
# The least likeness at which a difference is no more than another spelling of one word.
_RESPELT = 87
# With one of these a name is of another place, or kind: Virginia is not West Virginia.
_QUALIFIERS = frozenset(
    """
    north south east west northern southern eastern western central upper lower inner outer new old
    great little equatorial papua british american french baja san santa saint st fort port lake
    mount non vice deputy senior junior assistant
    """.split()
)
_JOINING_WORD = re.compile(r"\s(?:of|for|and|&)\s", re.IGNORECASE)
_INVERTED = re.compile(r"([^\s,]+), ([^,]+)")
_FAMILIAR_FORMS = """
    alexander:alex,sandy andrew:andy,drew anthony:tony benjamin:ben catherine:cathy,kate
    charles:charlie,chuck christopher:chris daniel:dan,danny david:dave deborah:debbie donald:don
    douglas:doug edward:ed,eddie,ted elizabeth:beth,betsy,betty,liz frederick:fred gregory:greg
    james:jim,jimmy jeffrey:jeff jennifer:jen,jenny john:jack,johnny jonathan:jon joseph:joe
    katherine:kate,kathy,katie kenneth:ken lawrence:larry margaret:maggie,meg,peggy matthew:matt
    michael:mike,mick nicholas:nick patricia:pat,trish patrick:pat peter:pete philip:phil
    rebecca:becky richard:dick,rich,rick robert:bob,bobby,rob ronald:ron samuel:sam stephen:steve
    steven:steve susan:sue thomas:tom,tommy timothy:tim victoria:vicky william:bill,billy,will
"""
_FAMILIAR = frozenset(
    frozenset([formal, form])
    for formal, forms in (entry.split(":") for entry in _FAMILIAR_FORMS.split())
    for form in forms.split(",")
)


def is_familiar(one: str, other: str) -> bool:
    """Whether one given name is a familiar form of the other, as "mike" is of "michael"."""
    return frozenset([one, other]) in _FAMILIAR


def likely_links(
    conflict: InstantConflict, may_link: Callable[[Entity, Entity], bool]
) -> tuple[LikelyLink, ...]:
    """The links that would join sides of a conflict which are likely to be one entity.

    `may_link` says whether the ledger would take a link. A name that fits two others which do not
    fit each other is left out, for there is no telling which it means.
    """
    names = _names_in(conflict)
    if len(names) > _MOST_SIDES:
        return ()
    reasons = {pair: reason for pair in combinations(names, 2) if (reason := why_one(*pair))}
    alike = {name: {name} for name in names}
    for one, other in reasons:
        alike[one].add(other)
        alike[other].add(one)
    clear = {name for name in names if all(alike[name] <= alike[other] for other in alike[name])}
    return tuple(
        LikelyLink(pair, reason, _link_command(*pair, reason))
        for pair, reason in reasons.items()
        if clear.issuperset(pair) and may_link(*pair)
    )


def _names_in(conflict: InstantConflict) -> list[Entity]:
    """The names that tell the sides apart: of their holders if a value is unique, or of values."""
    if conflict.kind == "unique":
        return list(dict.fromkeys(side.claims[0].subject for side in conflict.sides))
    values = (side.value for side in conflict.sides if not side.negated)
    return list(dict.fromkeys(Entity(it.text, it.id) for it in values if it.type == "entity"))


def _link_command(one: Entity, other: Entity, reason: str) -> str:
    ids = {"--id": one.id, "--other-id": other.id}
    options = [*(f"{flag}={given}" for flag, given in ids.items() if given), "--reason", reason]
    names = [one.name, other.name]
    is_like_option = any(name.startswith("-") for name in names)
    arguments = [*options, "--", *names] if is_like_option else [*names, *options]
    return shlex.join(["claimledger", "link", *arguments])


def why_one(one: Entity, other: Entity) -> str | None:
    """Why two names are likely to be those of one entity, or None if they are not."""
    first, second = (parts_of(_given_name_first(each.name)) for each in (one, other))
    if not mark_of(one, SECOND).fits(mark_of(other, SECOND)) or first.numbers != second.numbers:
        return None
    if first.generation and second.generation and first.generation != second.generation:
        return None
    if first.legal and second.legal and _last_word(one) != _last_word(other):
        return None  # Tarn Ltd and Tarn GmbH are two companies
    if is_short_for(first, second) or is_short_for(second, first):
        return "a firm's short name"
    score, reason = likeness(first, second)
    if reason in ("the same words", "acronym"):
        return reason
    if first.legal or second.legal or _JOINING_WORD.search(f"{one.name}, {other.name}"):
        return None
    if reason == "spelling" and score >= _RESPELT and len(first.words) > 1:
        return reason
    return "a shorter form" if _are_one_person(first, second) else None


def _given_name_first(name: str) -> str:
    """The name, turned round if it is written like "Roe, Ana"."""
    inverted = _INVERTED.fullmatch(name)
    return f"{inverted[2]} {inverted[1]}" if inverted and not parts_of(name).legal else name


def _last_word(entity: Entity) -> str:
    return name_key(entity.name).split()[-1]


def _are_one_person(one: Parts, other: Parts) -> bool:
    """Whether the names share a surname, and the given names of one are among the other's."""
    short, long = sorted((one.words, other.words), key=len)
    if not short or short[-1] != long[-1] or len(short[-1]) == 1:
        return False
    if not _QUALIFIERS.isdisjoint(set(long) - set(short)):
        return False
    if len(short) == 1:
        return True
    # Some go by their middle name: J. Robert Lind is Robert Lind.
    starts = [long, long[1:]] if len(long[0]) == 1 else [long]
    return any(
        _is_one_given_name(short[0], full[0]) and _are_among(short[1:-1], full[1:-1])
        for full in starts
        if len(full) > 1
    )


def _are_among(some: Sequence[str], every: Sequence[str]) -> bool:
    """Whether each of some given names is in a longer run of them, in the same order."""
    rest = iter(every)
    return all(any(_is_one_given_name(name, other) for other in rest) for name in some)


def _is_one_given_name(one: str, other: str) -> bool:
    return one in (other, other[0]) or other == one[0] or frozenset([one, other]) in _FAMILIAR
