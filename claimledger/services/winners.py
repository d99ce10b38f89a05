"""Works out which side of a conflict a call or a cell names: by its value, letter or number.

A spreadsheet rewrites what looks like a number, a time or a date, and a value can look like a
letter or a number. Wherever a cell could mean two sides, it is refused.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from claimledger.algebra.conflicts import HeldValue, InstantConflict
from claimledger.algebra.letters import in_letter_order, letter
from claimledger.algebra.policies import label
from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown
from claimledger.model.formats import LATEST
from claimledger.model.names import name_key
from claimledger.results import Side
from claimledger.results.cells import safe

_SIDE = re.compile(r"side ([a-z]{1,3}|[0-9]{1,4})", re.IGNORECASE)
_NUMBER = re.compile(r"([-+]?)[$£€¥]?([0-9][0-9.,]*|[.,][0-9]+)([eE][-+]?[0-9]{1,3})?(%?)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")
_TIME = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
_DATE = re.compile(r"([0-9]{1,4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,4})")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# As a spreadsheet writes a time.
_CLOCK = re.compile(r"[0-9:]+(?:\s[AP]M)?")
_HALF_A_DAY = 12 * 3600


def _aliases(side: HeldValue, conflict: InstantConflict) -> set[str]:
    """The name keys of a side's values or, in a `unique` conflict, of its subjects.

    There can be several if names are linked. A denial has none.
    """
    if side.negated:
        return set()
    is_holder = conflict.kind == "unique"
    return {name_key(c.subject.name if is_holder else c.value.text, LATEST) for c in side.claims}


def chosen(conflict: InstantConflict, winner: object) -> HeldValue:
    """The side named by a `Side`, by its value or holder, or by a claim's id."""
    if isinstance(winner, Side):
        first = winner.claims[0].id
        found = [
            s for s in conflict.sides if (s.negated, s.claims[0].id) == (winner.negated, first)
        ]
    else:
        text = check_text(winner, "the winner")
        found = [side for side in conflict.sides if label(side, conflict) == text]
        key = name_key(text, LATEST)
        found = found or [s for s in conflict.sides if name_key(label(s, conflict), LATEST) == key]
        found = found or [s for s in conflict.sides if key in _aliases(s, conflict)]
        if not found and len(text) >= 6:
            found = [s for s in conflict.sides if any(c.id.startswith(text) for c in s.claims)]
    if len(found) != 1:
        sides = "; ".join(label(side, conflict) for side in conflict.sides)
        named = winner.value if isinstance(winner, Side) else winner
        raise InputError(f"the winner {shown(named)} is not just one side; name one of: {sides}")
    return found[0]


def chosen_or_lettered(conflict: InstantConflict, winner: object) -> HeldValue:
    """As `chosen` or, if that finds none, the side with this letter."""
    try:
        return chosen(conflict, winner)
    except InputError:
        text = winner if isinstance(winner, str) else ""
        if _SIDE.fullmatch(text) or (text.isalpha() and _placed(text, len(conflict.sides))):
            return winner_in(conflict, text)
        raise


def winner_in(conflict: InstantConflict, text: str) -> HeldValue:
    """The side that a cell of a sheet names."""
    ordered = in_letter_order(conflict)
    labels = [safe(label(side, conflict)).strip() for side in ordered]
    if explicit := _SIDE.fullmatch(text):
        by_place = _placed(explicit[1], len(labels))
    else:
        by_place = _placed(text, len(labels))
    by_value = _valued(conflict, labels, text)
    meant = sorted({*by_place, *by_value})
    # Among grades or counts, "B" or "2" may well be a value that no source gave.
    is_doubtful = by_place and not (explicit or by_value) and _passes_for_value(text, labels)
    if len(meant) == 1 and not is_doubtful:
        return ordered[meant[0]]
    sides = "; ".join(f"{letter(at)}: {value}" for at, value in enumerate(labels))
    if meant:
        ways = " or ".join(f'"side {letter(at)}"' for at in meant)
        doubt = "could be a value" if len(meant) == 1 else "can be read in two ways"
        raise InputError(f"the winner {shown(text)} {doubt}; write {ways} ({sides})")
    raise InputError(f"the winner {shown(text)} is none of the sides; give its letter ({sides})")


def _placed(text: str, count: int) -> list[int]:
    """The place of the side with this letter or number, if there is one."""
    return [at for at in range(count) if text.upper() in (letter(at), str(at + 1))]


def _passes_for_value(text: str, labels: Sequence[str]) -> bool:
    if text.isdigit():
        return any(_number(it) is not None or re.match(rf"\D?{text}\b", it) for it in labels)
    return any(len(it) <= len(text) + 1 and it[:1].isalpha() and it.isupper() for it in labels)


def _valued(conflict: InstantConflict, labels: Sequence[str], text: str) -> list[int]:
    """The places of the sides whose value this may be, or may have been as it was typed."""
    places = range(len(labels))
    exact = [at for at in places if labels[at] == safe(text)]
    # A side's whole cell, with its sources.
    exact = exact or [at for at in places if text.startswith(f"{labels[at]} [") and text[-1] == "]"]
    if (number := _number(text)) is not None:
        return [at for at in places if _number(labels[at]) == number]
    if _TIME.fullmatch(text) and (not exact or _CLOCK.fullmatch(text)):
        return _timed(labels, text, is_exact=bool(exact))
    if exact:
        return exact + [at for at in places if _is_reordered(text, labels[at])]
    # Looser matching drops punctuation, without which figures could be taken for one another.
    if any(map(str.isalpha, text)):
        with suppress(InputError):
            return [in_letter_order(conflict).index(chosen(conflict, text))]
    return []


def _number(text: str) -> Decimal | None:
    """What a spreadsheet would keep of a number: fifteen digits, and no leading zeros."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, digits, exponent, percent = found.groups("")
    plain = digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else ".")
    if plain.count(".") > 1:
        return None
    return Decimal(f"{Decimal(sign + plain + exponent) / (100 if percent else 1):.15g}")


def _timed(labels: Sequence[str], text: str, *, is_exact: bool) -> list[int]:
    """The sides that are this time of day. A bare "7:55" may be of either half of the day."""
    wanted, is_bare = _seconds(text), re.fullmatch(r"[1-9]:[0-9:]+|1[0-2]:[0-9]{2}", text)
    times = [wanted]
    if wanted is not None and is_bare and not is_exact:
        times.append((wanted + _HALF_A_DAY) % (2 * _HALF_A_DAY))
    return [at for at, each in enumerate(labels) if _seconds(each) in times]


def _seconds(text: str) -> int | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        hour = hour % 12 + 12 * (found[4].lower() == "p")
    return hour * 3600 + minute * 60 + second


def _is_reordered(one: str, other: str) -> bool:
    """Whether a spreadsheet may have written one date as the other, in its own order of parts."""
    dates = [_DATE.fullmatch(it) for it in (one, other)]
    if all(map(_ISO_DATE.fullmatch, (one, other))) or not all(dates):
        return False
    first, second = (sorted(int(part) % 100 for part in it.groups()) for it in dates if it)
    return first == second
