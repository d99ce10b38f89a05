"""Tells a rate from a total: "$1.25 per share", "£900 a month", "40 staff each"."""

from claimledger.extract.grammar.syntax.units import Units

_ALONE = frozenset("per each apiece / monthly weekly daily hourly pcm pm p.m. pw psf".split())
_DIVISORS = frozenset(
    """share unit head person employee customer user store site ton tonne barrel piece hour day
    night week month quarter year""".split()
)
_ADJECTIVES = frozenset("diluted basic common ordinary average".split())


def is_rate(units: Units, figure: int, end: int) -> bool:
    """Whether the unit `figure` is a rate, by words that come at or after the unit `end`."""
    aside = [unit.word for unit in units[figure].aside or ()]
    if "per" in aside[:2] and "or" not in aside:
        return True
    after = [unit.word for unit in units[end : end + 4]]
    if end - figure > 3 or any(unit.word in _ALONE for unit in units[figure:end]):
        return False
    after = after[1:] if after[:2] == [",", "per"] else after
    first, *rest = [word for word in after if word not in _ADJECTIVES] or [""]
    if first == "for" and rest[:1] in (["each"], ["every"]):
        return True
    if first in ("a", "an", "every"):
        return not _DIVISORS.isdisjoint(rest[:1]) and rest[1:2] not in (["ago"], ["earlier"])
    return first in _ALONE or (first == "on" and not {"per", "per-share"}.isdisjoint(rest[:2]))
