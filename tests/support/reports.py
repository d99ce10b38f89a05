"""A ledger with every kind of turn in its history, and what it answers, to hold a page against."""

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
