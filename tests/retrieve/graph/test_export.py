"""GraphML, receipts, and the example."""

import json
import runpy
from pathlib import Path

import networkx

from support.graphs import tell


def read_back(graph):
    return networkx.parse_graphml(graph.to_graphml(), force_multigraph=True)


def triples(graph):
    network = read_back(graph)
    labels = network.nodes(data="label")
    return {f"{labels[a]} {name} {labels[b]}" for a, b, name in network.edges(data="predicate")}


def test_a_view_or_a_neighbourhood_is_read_back(ledger):
    ledger.define("r", chain=["p", "q"])
    tell(ledger, "A p B", "B q C", "C p D to=2001-01-01 from=2000-01-01", "A size 3")
    view = ledger.as_of()
    assert triples(view.graph()) == {"A p B", "B q C", "C p D"}
    assert triples(ledger.as_of(valid_at="2020-01-01").graph()) == {"A p B", "B q C"}
    assert triples(view.graph("A")) == {"A p B"}
    assert triples(view.graph("A", depth=2)) == {"A p B", "B q C"}
    assert triples(view.graph("A", infer=True)) == {"A p B", "A r C"}
    assert read_back(view.graph(limit=2)).graph["truncated"] is True


def test_an_edge_keeps_its_times_citations_and_rivals(memory):
    text = "Dana Royle has been CEO of Kelpworks Ltd since 3 May 2019."
    memory.ingest(text, source="report", time="2024-01-01")
    tell(memory, "'Kelpworks Ltd' ceo Tor#T-1 seen=2023-01-01")
    network = read_back(memory.as_of().graph())
    edges = {network.nodes[b]["label"]: data for _, b, data in network.edges(data=True)}
    dana = edges["Dana Royle"]
    assert (dana["status"], dana["valid_from"]) == ("contested", "2019-05-03")
    assert [(c["source"], c["quote"]) for c in json.loads(dana["claims"])] == [("report", text)]
    assert [claim["value"] for claim in json.loads(dana["rivals"])] == ["Tor"]
    assert ("Tor", "T-1") in [(n["label"], n.get("identifier")) for n in network.nodes.values()]
    assert network.graph["position"] == memory.position


def test_names_stay_text(memory):
    names = ['<node id="n0"/> & "Sons"', "杭州 Łódź"]
    memory.claim(names[0], "p]]>", names[1], source="s", qualifiers={"note": "a\x1bb"})
    graph = memory.as_of().graph()
    assert triples(graph) == {f"{names[0]} p]]> {names[1]}"}
    [(_, _, claims)] = read_back(graph).edges(data="claims")
    assert json.loads(claims)[0]["qualifiers"] == {"note": "a\x1bb"}


def test_every_read_leaves_a_receipt_that_replays(ledger):
    ledger.define("r", chain=["p+"])
    ledger.ingest("Chess tired Boris Lanz and Vera Kuhn.", source="chess")
    first, _ = tell(ledger, "A p B", "B p C")
    view = ledger.as_of(reference="case-1")
    cited = [
        view.show("A", infer=True),
        view.path("A", "C"),
        view.query("A r ?x", select=["x"], infer=True),
        view.graph("B"),
        view.get("A", "r", infer=True),
        view.overview(),
    ]
    results = [*cited, view.gaps(), view.stats()]
    tell(ledger, "A p C")
    ledger.retract(first.id, reason="filed in error")
    for result in results:
        replay = ledger.replay(result.receipt)
        assert (replay.matches, replay.to_dict()["result"]) == (True, result.to_dict())
        assert bool(replay.changes) == (result in cited)
    ledger.verify()


def test_the_example_traces_ownership_as_known_on_two_dates(capsys):
    example = Path(__file__).parents[3] / "examples" / "beneficial_ownership.py"
    runpy.run_path(str(example), run_name="__main__")
    printed = capsys.readouterr().out
    assert [line.strip() for line in printed.splitlines() if not line.startswith("    ")] == [
        "Kelpworks Ltd on 2025-04-15, as known on 2025-04-15",
        "The owners are supported.",
        "Imara Doyle: 60%",
        "Tor Aasen: 40%",
        "Over 25%: Imara Doyle (supported), Tor Aasen (supported)",
        "Kelpworks Ltd on 2025-04-15, as known on 2025-07-01",
        "The owners are contested.",
        "Imara Doyle: 30%",
        "Pavel Brandt: 24% to 40%",
        "Tor Aasen: 30%",
        "Over 25%: Imara Doyle (supported), Pavel Brandt (contested), Tor Aasen (supported)",
    ]
    assert "against letter-from-counsel: Pavel Brandt acquired 50%" in printed
