"""Profiles and paths."""

import random
from importlib import import_module

import pytest

from claimledger import Entity, InputError, NotFoundError
from support.graphs import tell

# The modules themselves, to be patched: their packages hand out stand-ins until one is loaded.
bounds = import_module("claimledger.algebra.inference.bounds")
adjacency = import_module("claimledger.ledger.read.graph.adjacency")
stated = import_module("claimledger.ledger.read.graph.stated")


def routes(result):
    return [" ".join(entity.name for entity in path.entities) for path in result.paths]


def test_a_profile(ledger):
    tell(
        ledger,
        "'Kelpworks Ltd' ceo Dana from=2015-01-01",
        "'Kelpworks Ltd' ceo Tor from=2020-01-01",
        "'KELPWORKS Limited' headquarters Cork",
        "'Kelpworks Ltd' headquarters Oslo by=press",
        "Ana employer Kelp",
        "Ben employer Kelp to=2001-01-01",
    )
    ledger.link("Kelp", "Kelpworks Ltd", reason="its trading name")
    profile = ledger.as_of().show("kelpworks ltd")
    assert (profile.name, set(profile.aliases)) == ("Kelpworks Ltd", {"KELPWORKS Limited", "Kelp"})
    assert {f.predicate: f.status for f in profile.facts} == {
        "ceo": "supported",
        "headquarters": "contested",
    }
    assert [(claim.value, claim.state) for claim in profile.history] == [("Dana", "superseded")]
    assert [conflict.predicate for conflict in profile.conflicts] == ["headquarters"]
    assert [(e.predicate, e.status, len(e.rivals)) for e in profile.neighbours] == [
        ("ceo", "supported", 0),
        *[("headquarters", "contested", 1)] * 2,
        ("employer", "supported", 0),
    ]
    assert not profile.truncated
    assert ledger.as_of().show("Kelp", limit=1).cuts == ("limit",)


def test_the_shortest_chains_follow_claims_either_way(ledger):
    claims = tell(
        ledger,
        "A p B",
        "C p B",
        "A p D",
        "D q C",
        "A p E",
        "E p F",
        "F p C",
        "A size 3",
        "C size 3",
    )
    found = ledger.as_of().path("A", "C")
    assert routes(found) == ["A B C", "A D C"]
    listed = found.to_dict()["paths"][0]["claims"]
    assert [claim["id"] for claim in listed] == [claims[0].id, claims[1].id]
    assert listed[0]["citation"]["source"] == "registry"
    assert not found.truncated


def test_links_hold_together_or_at_the_valid_time_or_in_turn(ledger):
    tell(
        ledger,
        "A p B from=2010-01-01 to=2012-01-01",
        "B p C from=2014-01-01",
        "A p D from=2010-01-01 to=2018-01-01",
        "D p E from=2016-01-01",
        "E p C",
    )
    [together] = ledger.as_of().path("A", "C").paths
    assert [entity.name for entity in together.entities] == ["A", "D", "E", "C"]
    assert [(p.valid_from, p.valid_to) for p in together.periods] == [("2016-01-01", "2018-01-01")]
    assert routes(ledger.as_of(valid_at="2017-01-01").path("A", "C")) == ["A D E C"]
    assert routes(ledger.as_of(valid_at="2015-01-01").path("A", "C")) == []
    assert routes(ledger.as_of().path("A", "C", chronological=True)) == ["A B C"]
    assert routes(ledger.as_of().path("C", "A", chronological=True)) == ["C E D A"]
    with pytest.raises(InputError, match="leave out the valid time"):
        ledger.as_of(valid_at="2017-01-01").path("A", "C", chronological=True)


def test_a_contested_link_marks_the_path_until_it_is_ruled_on(ledger):
    tell(ledger, "K ceo Dana", "K ceo Tor by=press", "Dana p Z", "Tor p Y")
    [path] = ledger.as_of().path("K", "Z").paths
    assert (path.status, path.contested) == ("contested", True)
    assert [rival.value for rival in path.edges[0].rivals] == ["Tor"]
    ledger.decide(ledger.as_of().conflicts()[0], "Dana", reason="the register is right")
    assert [path.status for path in ledger.as_of().path("K", "Z").paths] == ["decided"]
    assert routes(ledger.as_of().path("K", "Y")) == []


def test_denials_and_rumours_are_no_links(memory):
    tell(memory, "A not p B")
    memory.claim("A", "p", "B", source="press", modality="hedged")
    found = memory.as_of().path("A", "B")
    assert (found.paths, found.truncated) == ((), False)


def test_a_past_position_keeps_its_paths(ledger):
    first, _ = tell(ledger, "A p B", "B p C")
    position = ledger.position
    before = ledger.as_of(position).path("A", "C").to_dict()
    tell(ledger, "A p C")
    ledger.retract(first.id, reason="filed in error")
    assert routes(ledger.as_of().path("A", "C")) == ["A C"]
    assert ledger.as_of(position).path("A", "C").to_dict() == before


def test_namesakes_are_not_joined_and_linked_names_are(ledger):
    tell(ledger, "A p Ana#1", "Ana#2 p B", "A p 'D. Royle'", "'Dana Royle' p C")
    assert routes(ledger.as_of().path("A", "B")) == routes(ledger.as_of().path("A", "C")) == []
    assert routes(ledger.as_of().path(Entity("Ana", id="2"), "B")) == ["Ana B"]
    with pytest.raises(InputError, match=r"Ana is ambiguous; .* Ana \(id 1\); Ana \(id 2\)"):
        ledger.as_of().path("Ana", "B")
    ledger.link("D. Royle", "Dana Royle", reason="one passport")
    assert [len(path.edges) for path in ledger.as_of().path("A", "C").paths] == [2]


def test_an_unknown_entity_is_named_with_the_nearest(ledger):
    tell(ledger, "'Kelpworks Ltd' p B")
    view = ledger.as_of()
    for read in (view.show, view.graph, lambda name: view.path("B", name)):
        with pytest.raises(
            NotFoundError, match=r"names Kelpwork Ltd; did you mean Kelpworks Ltd\?"
        ):
            read("Kelpwork Ltd")


def test_each_cut_is_named(memory, monkeypatch):
    tell(memory, *(f"{end} p M{n}" for n in range(4) for end in "AB"), "B p C")
    view = memory.as_of()
    short, few = view.path("A", "C", depth=2), view.path("A", "C", limit=3)
    assert (short.paths, short.truncated, short.cuts) == ((), True, ("depth",))
    assert (len(few.paths), few.cuts) == (3, ("limit",))
    monkeypatch.setattr(bounds, "SIZE", 5)
    assert view.path("A", "C").cuts == ("size",)


@pytest.mark.parametrize("bad", [{"depth": 0}, {"depth": "3"}, {"limit": 0}, {"chronological": 1}])
def test_bad_bounds_are_refused_by_name(memory, bad):
    tell(memory, "A p B")
    with pytest.raises(InputError, match=next(iter(bad))):
        memory.as_of().path("A", "B", **bad)


def test_hubs_are_crossed_without_being_loaded(ledger, monkeypatch):
    spokes = range(300)
    tell(
        ledger,
        *(f"In{n} p Sink" for n in spokes),
        *(f"Fount p Out{n}" for n in spokes),
        *["In7 p A", "Out299 p B", "In299 p Out0"],
    )
    loaded, read = [], stated.read_slots

    def counting(*arguments):
        slots = read(*arguments)
        loaded.extend(c for slot in slots.values() for line in slot.timelines for c in line.claims)
        return slots

    monkeypatch.setattr(stated, "read_slots", counting)
    view = ledger.as_of()
    assert routes(view.path("A", "In8")) == ["A In7 Sink In8"]
    assert routes(view.path("Out1", "B")) == ["Out1 Fount Out299 B"]
    assert routes(view.path("Sink", "Fount")) == ["Sink In299 Out0 Fount"]
    assert [edge.subject.name for edge in view.show("Out5").neighbours] == ["Fount"]
    assert [row.values["x"] for row in view.query("?x p Out5").rows] == ["Fount"]
    assert len(loaded) < 20


def test_reading_hubs_in_parts_changes_no_path(ledger, monkeypatch):
    chance = random.Random(3)

    def name():
        return f"N{int(40 ** chance.random())}"

    spans = ["", "from=2012", "from=2010-01-01 to=2012-01-01", "to=2014-01-01", "seen=2013-01-01"]
    said = ["p", "p", "p", "p", "not p", "ceo"]
    lines = [f"{name()} {chance.choice(said)} {name()} {chance.choice(spans)}" for _ in range(130)]
    for claim in tell(ledger, *sorted(set(lines)))[::20]:
        ledger.retract(claim.id, reason="filed in error")
    ledger.link("N2", "N9", reason="renamed")
    view = ledger.as_of()
    names = [entity.name for entity in view.entities()]
    pairs = [chance.sample(names, 2) for _ in range(8)]

    def every_path():
        found = [view.path(*pair, limit=1000).paths for pair in pairs]
        found += [view.query("?x p N2").rows, view.graph("N3").edges]
        return [sorted(map(repr, each)) for each in found]

    whole = every_path()
    monkeypatch.setattr(adjacency, "FEW", 8)
    monkeypatch.setattr(stated, "_SMALL_SLOT", 1)
    assert every_path() == whole
    assert sum(map(len, whole[:-2])) > len(pairs)


def test_a_hub_is_ambiguous_once_its_namesakes_are_met(memory):
    tell(memory, *(f"In{n} p Hub" for n in range(300)), "Y p Hub#1", "Z p Hub#2", "Y p Z")
    with pytest.raises(InputError, match="Hub is ambiguous"):
        memory.as_of().path("Hub", "Y")
