"""The time rules, the slow and obvious way.

It shares no code with the product. It computes no intervals either: it asks of every claim, at one
moment, whether it has begun and whether anything has ended it.
"""

from datetime import datetime, timedelta

NO, POSSIBLY, CERTAINLY = 0, 1, 2
TICK = timedelta(microseconds=1)


def opens(time):
    return datetime.fromisoformat(time + {4: "-01-01", 7: "-01"}.get(len(time), ""))


def closes(time):
    """By when a stated time has surely come."""
    start = opens(time)
    if len(time) == 4:
        return start.replace(year=start.year + 1)
    return (start + timedelta(32)).replace(day=1) if len(time) == 7 else start


def passed(time, now):
    return CERTAINLY if now >= closes(time) else POSSIBLY if now >= opens(time) else NO


def before(one, other):
    return opens(one) < opens(other) and closes(one) <= opens(other)


def same_day(date, sighting):
    return len(date) == 10 and sighting.startswith(date)


def still_sighted(claim, now):
    seen = claim.get("seen_at")
    return bool(seen) and now < opens(seen) + (timedelta(1) if len(seen) == 10 else TICK)


def includes(vague, precise):
    return precise["value"].startswith(vague["value"])


def agree(a, b):
    return a.get("negated", False) == b.get("negated", False) and (includes(a, b) or includes(b, a))


def rivals(a, b, kind):
    if a.get("negated", False) != b.get("negated", False):
        return includes(a, b) if a.get("negated") else includes(b, a)
    return not kind.endswith("many") and not a.get("negated") and not agree(a, b)


def trusted(other, claim):
    return other.get("trust", 50) >= claim.get("trust", 50)


def begun(claim, now):
    return max(passed(claim[key], now) for key in ("valid_from", "seen_at") if key in claim)


def over(claim, now, *witnesses):
    """How far the claim's stated end has passed, given who was sighted within it."""
    level = passed(claim["valid_to"], now)
    seen = any(still_sighted(each, now) for each in (claim, *witnesses))
    return NO if level == POSSIBLY and seen else level


def starts_afresh(claim, ended):
    start, end = claim.get("valid_from"), ended["valid_to"]
    if start is None or before(start, end):
        return False
    earlier = ended.get("valid_from") or ended.get("seen_at")
    return closes(end) <= opens(start) or bool(earlier and before(earlier, start))


def handed_over(date, now):
    return CERTAINLY if now >= opens(date) + timedelta(1) else POSSIBLY * (now >= opens(date))


def ended_by(claim, other, kind, now):
    start, seen = claim.get("valid_from"), claim.get("seen_at")
    if not trusted(other, claim):
        return NO
    if "valid_from" in other and (rivals(claim, other, kind) or replaced_by(claim, other)):
        if start and not before(start, other["valid_from"]):
            return NO
        if seen and same_day(other["valid_from"], seen):
            return handed_over(other["valid_from"], now)
        return begun(other, now) if not seen or before(seen, other["valid_from"]) else NO
    if "valid_to" in other and agree(claim, other) and not starts_afresh(claim, other):
        if seen and same_day(other["valid_to"], seen):
            return handed_over(other["valid_to"], now)
        return (
            over(other, now, claim) if not seen or opens(seen) < closes(other["valid_to"]) else NO
        )
    return NO


def replaced_by(claim, other):
    """Whether `other` is an update that ends this value, given that it starts later."""
    said, own = other.get("qualifiers", {}), claim.get("qualifiers", {})
    if "ends" not in said or claim.get("negated") or agree(claim, other):
        return False
    if "line" in said and "line" in own and said["line"] != own["line"]:
        return False
    return said["ends"] == "any" or said["ends"].lower() in claim["value"].lower()


def voice(claim):
    """The tests' sources are named like "bank" or "bank-2024-03-01"."""
    return claim["source"].split("-20")[0] if "source" in claim else claim.get("trust", 50)


def read_again(claim, other, kind, now):
    """How far `other` has taken the place of a reading, as a later one by the same voice."""
    last, then = (each.get("seen_at") or each.get("valid_from") for each in (claim, other))
    if not (kind.startswith("sampled") and then and before(last, then) and trusted(other, claim)):
        return NO
    bears = not other.get("negated") or agree(claim, other) or rivals(claim, other, kind)
    return passed(then, now) if bears and voice(claim) == voice(other) else NO


def dropped(cell, claims, snapshots, now):
    days = snapshots.get(cell.get("source"), [])
    if cell.get("seen_at") not in days:
        return False
    listed = [
        c.get("seen_at") for c in claims if c.get("source") == cell["source"] and agree(c, cell)
    ]
    return any(cell["seen_at"] < day and day not in listed and opens(day) <= now for day in days)


def holds(claim, claims, kind, snapshots, now):
    if kind == "timeless" or not claim.keys() & {"valid_from", "valid_to", "seen_at"}:
        return CERTAINLY
    if not claim.keys() & {"valid_from", "seen_at"}:
        return POSSIBLY * within_reach(claim, claims, kind, now)
    if "valid_to" in claim:
        ended = over(claim, now)
    elif dropped(claim, claims, snapshots, now):
        ended = CERTAINLY
    else:
        ended = max(
            by(claim, other, kind, now) for other in claims for by in (ended_by, read_again)
        )
    return min(begun(claim, now), CERTAINLY - ended)


def within_reach(claim, claims, kind, now):
    end = claim["valid_to"]
    for other in claims:
        floors = []
        if rivals(claim, other, kind) and "valid_to" in other and before(other["valid_to"], end):
            floors = [other["valid_to"]]
        if agree(claim, other):
            floors = [other[key] for key in ("valid_from", "seen_at") if key in other]
        if trusted(other, claim) and any(now < opens(floor) < closes(end) for floor in floors):
            return False
    return now < closes(end)


def denies(ended, claims, kind, snapshots, now):
    """How far an assertion's end acts as a denial."""
    if kind == "timeless" or ended.get("negated") or "valid_to" not in ended:
        return NO
    end = ended["valid_to"]
    agreeing = [other for other in claims if agree(ended, other)]
    moments = [closes(end) - TICK, closes(end), max(now, closes(end))]
    if not any(
        all(holds(other, claims, kind, snapshots, moment) == CERTAINLY for moment in moments)
        for other in agreeing
    ):
        return NO
    fresh = [other for other in agreeing if starts_afresh(other, ended)]
    if any(not before(end, other["valid_from"]) for other in fresh):
        return NO
    return min(
        over(ended, now), CERTAINLY - max((begun(other, now) for other in fresh), default=NO)
    )


def standing(all_claims, kind, moment, snapshots=None):
    """The status and the values listed."""
    now, snapshots = opens(moment), snapshots or {}
    claims = [claim for claim in all_claims if not claim.get("hedged")]
    levels = {}
    for claim in claims:
        for negated, level in [
            (claim.get("negated", False), holds(claim, claims, kind, snapshots, now)),
            (True, denies(claim, claims, kind, snapshots, now)),
        ]:
            if level:
                key = (claim["value"], negated)
                levels[key] = max(level, levels.get(key, NO))
    listed = [
        {"value": value, "negated": negated, "level": level}
        for (value, negated), level in levels.items()
        if negated
        or not any(
            other != value and other.startswith(value) and not denial and other_level >= level
            for (other, denial), other_level in levels.items()
        )
    ]
    certain = [each for each in listed if each["level"] == CERTAINLY]
    if any(rivals(a, b, kind) for a in certain for b in certain):
        status = "contested"
    elif len(certain) < len(listed):
        status = "uncertain"
    elif any(not each["negated"] for each in listed):
        status = "supported"
    else:
        status = "refuted" if listed else "unknown"
    return status, sorted(f"{'not ' * each['negated']}{each['value']}" for each in listed)
