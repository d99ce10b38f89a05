"""The overview, gaps and stats."""

from itertools import pairwise

import pytest

from claimledger import InputError
from claimledger.services import reads
from support.graphs import tell

# No rule finds a claim in these.
NOTES = {
    "sea-1": "In 1998 divers saw Ingrid Haugen and Olav Berg gather seaweed near Port Ellen.",
    "sea-2": "Seaweed dries slowly, said Olav Berg to Ingrid Haugen and Runa Moe.",
    "sea-3": "At Port Ellen the seaweed pleased Runa Moe in 2004.",
    "song-1": "The opera amused Lucia Ferri and Marco Neri at Teatro Verdi on Mon, says a CEO.",
    "song-2": "That opera bored Marco Neri, Lucia Ferri and every Manager of Teatro Verdi.",
}
SEA = {"Ingrid Haugen", "Olav Berg", "Port Ellen", "Runa Moe"}
SONG = {"Lucia Ferri", "Marco Neri", "Teatro Verdi"}


def fill(ledger, order=1):
    for name, text in list(NOTES.items())[::order]:
        ledger.ingest(text, source=name)
    return ledger


def test_names_that_stand_together_are_grouped_without_claims(ledger):
    view = fill(ledger).as_of()
    assert view.stats().claims == 0
    overview = view.overview()
    sea, song = overview.communities
    assert (set(sea.entities), set(song.entities)) == (SEA, SONG)
    assert (sea.terms[0], song.terms[0]) == ("seaweed", "opera")
    assert (sea.sources, sea.earliest, sea.latest) == (3, "1998", "2004")
    [passage] = sea.passages
    assert NOTES[passage.source][passage.start : passage.end] == passage.quote
    assert not overview.truncated
    assert [set(each.entities) for each in view.overview("operas").communities] == [SONG]
    assert view.overview("zebra").communities == ()


def test_the_overview_is_alike_in_any_order_of_writing_and_on_either_database(ledger, memory):
    one, other = fill(ledger).as_of().overview(), fill(memory, -1).as_of().overview()
    assert one.communities == other.communities


def test_a_new_source_counts_at_once_and_not_in_the_past(memory):
    before = fill(memory).as_of()
    memory.ingest("Chess tired Boris Lanz and Vera Kuhn.", source="chess")
    assert (before.overview().found, memory.as_of().overview().found) == (2, 3)


def test_the_best_supported_claim_is_quoted_and_no_side_stands_alone(memory):
    memory.define("owner", chain=["holder+"], share="share")
    for source in "ab":
        memory.ingest("Kelpworks Ltd is based in Cork.", source=source)
    kelp = "'Kelpworks Ltd'"
    tell(memory, f"{kelp} banker Z", f"{kelp} ceo Dana", f"{kelp} ceo Tor by=press")
    tell(memory, *(f"{kelp} holder Ana share={n}% by=s{n}" for n in (10, 20, 30)))
    [community] = memory.as_of().overview().communities
    assert [c.citation.quote for c in community.claims] == ["Kelpworks Ltd is based in Cork."]
    [conflict] = community.conflicts
    assert (community.open_conflicts, len(conflict.values)) == (1, 2)


def test_a_piece_of_a_name_is_no_entity(memory):
    form = "Name: Maas Beheer B.V.\nRegistered office: 9 Mill Lane, Perth PH1 5JB"
    memory.ingest(form, source="form")
    [community] = memory.as_of().overview().communities
    assert set(community.entities) == {"Maas Beheer B.V.", "9 Mill Lane, Perth PH1 5JB"}


def test_communities_have_parts(memory):
    # A ring of many cliques: the first level joins neighbours, and the second parts them.
    cliques = [[f"N{group}x{n}" for n in range(4)] for group in range(160)]
    inside = [f"{a} p {b}" for each in cliques for a, b in pairwise(each)]
    tell(memory, *inside, *(f"{cliques[n - 1][0]} p {cliques[n][0]}" for n in range(160)))
    [top] = memory.as_of().overview(limit=1).communities
    assert len(top.parts) > 1
    assert sum(part.size for part in top.parts) <= top.size
    assert memory.as_of().overview(limit=1, depth=1).communities[0].parts == ()


@pytest.mark.parametrize("budget", [1, 30, 60])
def test_the_overview_keeps_to_its_budget(memory, budget):
    overview = fill(memory).as_of().overview(budget=budget)
    assert (overview.tokens <= budget, overview.cuts) == (True, ("budget",))


def test_an_empty_ledger_has_nothing_to_say(ledger):
    view = ledger.as_of()
    assert (view.overview().found, view.gaps().items, view.stats().claims) == (0, (), 0)
    assert view.graph().edges == ()


@pytest.fixture
def doubtful(ledger):
    ledger.ingest("Lunch was good.", source="diary")
    *_, wrong = tell(
        ledger,
        "Kelp ceo Dana",
        "Kelp ceo Tor by=press",
        "Kelp banker Old seen=2019-01-01",
        "Kelp banker Confirmed seen=2019-01-01",
        "Kelp banker Confirmed seen=2024-12-01 by=press",
        "Kelp inception 1990 seen=2019-01-01",
        "Tain located_in Scotland seen=2019-01-01",
        "'Imara Doyle' knows 'Imara Doyl'",
        "Kelp banker Wrong",
    )
    ledger.retract(wrong.id, reason="filed in error")
    for value, source in [("Rumoured", "blog"), ("Echoed", "blog"), ("Echoed", "forum")]:
        ledger.claim("Kelp", "client", value, source=source, trust=10)
    return ledger.as_of(valid_at="2025-01-01")


def test_gaps(doubtful):
    conflict, stale, weak, duplicate, no_claim = doubtful.gaps().items
    assert [side.value for side in conflict.conflict.values] == ["Dana", "Tor"]
    assert (stale.claims[0].value, stale.reason) == ("Old", "last confirmed on 2019-01-01")
    assert (weak.claims[0].value, weak.reason) == ("Rumoured", "one voice, with trust 10")
    assert {each.name for each in duplicate.proposal.names} == {"Imara Doyle", "Imara Doyl"}
    assert (no_claim.source.source, no_claim.source.quote) == ("diary", "Lunch was good.")
    oldest = doubtful.gaps("stale", max_age="7d", limit=1)
    assert (dict(oldest.counts), oldest.items, oldest.cuts) == ({"stale": 2}, (stale,), ("limit",))
    with pytest.raises(InputError, match="no_claim"):
        doubtful.gaps("unclaimed")


def learn(ledger):
    ledger.ingest("Lunch was good.", "diary")
    ledger.set_procedure("refunds", "Ask for the receipt first.")
    ledger.record_episode("refund a kettle", "It was refunded.")


def test_episodes_and_procedures_are_no_gap(ledger):
    learn(ledger)
    found = ledger.as_of(receipts=True).gaps("no_claim", limit=1)
    assert [gap.source.source for gap in found.items] == ["diary"]
    assert (dict(found.counts), found.cuts) == ({"no_claim": 1}, ())
    assert ledger.replay(found.receipt).matches is True


def test_a_receipt_from_when_they_were_listed_still_matches(ledger):
    learn(ledger)
    as_released = {"kind": None, "max_age": "1y", "min_trust": 50, "limit": 10}
    found = ledger.as_of(receipts=True)._read(reads.GAPS, **as_released)
    assert found.counts["no_claim"] == 3
    assert ledger.replay(found.receipt).matches is True


def test_stats(doubtful):
    stats = doubtful.stats()
    assert (stats.claims, stats.retracted_claims, stats.entities) == (11, 1, 11)
    assert (stats.sources, stats.sources_without_claims) == (5, 1)
    assert (stats.open_conflicts, dict(stats.facts)) == (1, {"contested": 1, "supported": 5})
    assert (stats.predicates["banker"], sum(stats.predicates.values())) == (3, 11)


def test_an_assistant_is_no_entity(memory):
    memory.remember([("user", "I met Olav Berg."), ("assistant", "Ah, Olav Berg.")], user="Ana Roe")
    [group] = memory.as_of().overview().communities
    assert set(group.entities) == {"Ana Roe", "Olav Berg"}


@pytest.mark.parametrize("budget", [40, 60, 4000])
def test_no_passage_shows_one_side_of_a_conflict(memory, budget):
    for name in ("Dana Royle", "Piet Smalberg"):
        memory.ingest(f"{name} is the CEO of Kelpworks Ltd.", name, time="2025-01-01")
    memory.claim("Piet Smalberg", "residence", "Hull", source="lease")
    communities = memory.as_of().overview(budget=budget).communities
    assert [group.passages for group in communities] == [(), ()]


def test_a_passage_on_a_topic_is_checked_for_claims_that_are_not(memory):
    memory.ingest("Seaweed pleased Olav Berg. Dana Royle is the CEO of Tain Ltd.", "a")
    assert memory.as_of().overview("seaweed").communities[0].passages
    memory.claim("Tain Ltd", "ceo", "Piet Smalberg", source="b")
    assert not any(group.passages for group in memory.as_of().overview("seaweed").communities)
