"""A ledger with every kind of turn in its history, and what it answers, to hold a page against."""

import json
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from claimledger import Entity
from claimledger.results import wording

K = "Kelpworks Ltd"


def eventful(ledger):
    """`ledger` is importing. Each step is recorded a day after the last."""
    days = (f"2025-05-{day:02}" for day in range(1, 32))

    def step(call, *arguments, **more):
        return call(*arguments, recorded_at=next(days), **more)

    def ceo(name, source, subject=K, **more):
        return step(ledger.claim, subject, "ceo", name, source=source, **more)

    def dispute():
        return ledger.as_of().conflicts(K, "ceo")[0]

    step(ledger.define, "ceo", cardinality="one")
    step(ledger.define, "iban", unique=True)
    ceo("Piet Smalberg", "registry", valid_from="2015")
    ceo("Dana Royle", "release", valid_from="2025-03-01")
    press = ceo("Piet Smalberg", "press", seen_at="2025-04-07")
    ruling = step(ledger.decide, dispute(), "Dana Royle", reason="The filing is later.")
    ceo("Ana Roe", "rumour", modality="hedged")
    step(ledger.claim, "Norvane", "founded", "1998", source="release", trust=10)
    step(ledger.revoke, ruling.position, reason="The filing was a draft.")
    step(ledger.retract, press.claims[0].id, reason="An old byline.")
    ceo("Lev Marsh", "blog", "Kelp Co", valid_from="2025-05-20")
    step(ledger.link, K, "Kelp Co", reason="A trading name.")
    step(ledger.claim, K, "iban", "GB82", source="bank")
    step(ledger.claim, "Norvane", "iban", "GB82", source="bank")
    step(ledger.claim, Entity("Ana Roe", "1"), "employer", K, source="hr")
    step(ledger.claim, Entity("Ana Roe", "2"), "employer", "Norvane", source="hr", negated=True)
    step(ledger.claim, "Ana Roe", "employer", "Tain Ltd", source="call")
    step(ledger.define, "ceo", cardinality="one", policy="latest")
    ledger.seal()
    return ledger


def entity_named(name):
    name, _, identifier = name.removesuffix(")").partition(" (id ")
    return Entity(name, identifier or None)


def answered(view, subject, predicate):
    """The status, the values, and the state of each claim."""
    entity = entity_named(subject)
    answer = view.get(entity, predicate)
    states = {(claim.id, claim.state) for claim in view.history(entity, predicate)}
    return answer.status, [wording.side_of(side) for side in answer.values], states


def page_at(stop=None, day=None, path="r.html"):
    """A report as its controls would leave it at this stop and date, or else as it opens."""
    page = LexborHTMLParser(Path(path).read_text("utf-8"))
    valid = page.css_first("#valid-at").attributes
    starts = json.loads(valid["data-starts"])
    era = sum(start <= [day] for start in starts) if day else int(valid["data-era"])
    for piece in reversed(page.css("[data-at], [data-valid]")):
        has = piece.attributes
        is_then = sum(int(it) <= era for it in has.get("data-valid", "0").split()) % 2
        is_known = str(stop) in has.get("data-at", str(stop)).split()
        if "hidden" in has if stop is None else not (is_then and is_known):
            piece.decompose()
    return page


def words(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def shown(page):
    """By subject and predicate, what a page has in place of `answered`."""
    return {
        (topic.attributes["data-subject"], topic.attributes["data-predicate"]): (
            topic.css_first(".values").attributes["data-status"],
            words(topic, ".values .value"),
            {
                (it.attributes["data-claim"], words(it, ".badge")[0][1:])
                for it in topic.css("[data-claim]")
                if it.css_first(".badge")
            },
        )
        for topic in page.css(".topic")
    }


def disputed(ledger, firms):
    """Firms whose chief is A by five sources and B by two, one of which says so twice."""
    ledger.define("ceo", cardinality="one")
    said = [("A", f"agency {n}", {}) for n in range(5)] + [("B", "blog", {}), ("B", "wire", {})]
    for value, source, more in [*said, ("B", "wire", {"qualifiers": {"edition": "late"}})]:
        rows = [{"subject": f"Firm {n}", "predicate": "ceo", "value": value} for n in range(firms)]
        ledger.claim_many([row | more for row in rows], source=source)
    return ledger
