"""The hashed format, against a verifier that knows only its documentation."""

from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from claimledger import Entity
from claimledger.algebra import canonical
from claimledger.ledger.merkle import Frontier, leaf_hash
from support import verifier
from support.sql import prompt

json_data = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(json_data)
def test_the_encoding_is_the_documented_one(data):
    assert canonical.encode(data) == verifier.canonical(data)


def test_every_control_character_and_astral_key_is_encoded_as_documented():
    data = {chr(code): chr(code) for code in [*range(0x100), 0x2028, 0xFFFF, 0x1F600]}
    assert canonical.encode(data) == verifier.canonical(data)


def test_the_frontier_gives_the_root_of_rfc_6962_at_every_size():
    leaves = [leaf_hash(bytes([number])) for number in range(70)]
    frontier = Frontier()
    for size, leaf in enumerate(leaves):
        assert frontier.root() == verifier.tree_hash(leaves[:size])
        frontier.append(leaf)


def test_a_stranger_gets_the_same_root_after_every_write(db, ledger):
    with prompt(db) as sql:
        assert ledger.verify().root == verifier.root(sql)
        for size in (1, 11, 1, 1, 30, 19):
            rows = [
                {"subject": f"S{ledger.position}", "predicate": "p", "value": n}
                for n in range(size)
            ]
            write = ledger.claim_many(rows, source="s")
            ledger.retract(write.claims[0].id, reason="naïve \n 😀")
            assert ledger.verify().root == verifier.root(sql)


def test_a_stranger_gets_the_same_ids_and_digest(open_ledger):
    ledger = open_ledger(zone="Europe/London")
    ledger.ingest(
        "I moved to Århus in July 2020.", "call", speaker="Ana", time="2021-07-01", retention="r"
    )
    ledger.claim(
        Entity("K", "1"),
        "fee",
        "$5",
        source="s",
        negated=True,
        trust=70,
        qualifiers={"b": "1", "a": "2"},
    )
    log = {entry.number: entry for entry in ledger.as_of().log()}
    bodies = {number: entry.to_dict()["body"] for number, entry in log.items()}
    lines = {"source": [], "claim": []}
    for number, body in bodies.items():
        if log[number].kind == "source":
            assert log[number].id == verifier.source_id(body)
            lines["source"] += [["source", log[number].id, 50]] * ("text" in body)
        elif log[number].kind == "claim":
            assert log[number].id == verifier.claim_id(body, bodies[body["source"]])
            lines["claim"].append(
                ["claim", log[number].id, 70 if body["predicate"] == "fee" else 50]
            )
    defined = {body.get("defines"): body for body in bodies.values()}
    preamble = [
        ["ledger", 1, "Europe/London"],
        ["pack", "english", defined["extractor"]["pack"]],
        ["predicate", defined["predicate"]],
    ]
    listed = [*preamble, *lines["source"], *sorted(lines["claim"])]
    text = b"".join(verifier.canonical(line) + b"\n" for line in listed)
    assert ledger.as_of().digest() == sha256(text).hexdigest()


def test_the_same_content_gives_the_same_digest_and_unrelated_leaves(open_ledger, clock):
    clock("2025-01-01T00:00Z")
    views = []
    for ledger in (open_ledger(), open_ledger()):
        ledger.claim("K", "p", "v", source="s")
        views.append(ledger.as_of())
    assert views[0].digest() == views[1].digest()
    assert not {entry.leaf for entry in views[0].log()} & {entry.leaf for entry in views[1].log()}


def test_no_hash_of_content_is_written_into_the_log(db, ledger):
    write = ledger.ingest("Ana Roe lives in Cork.", "note")
    ledger.retract(write.claims[0].id, reason="wrong")
    with prompt(db) as sql:
        bodies = " ".join(body for (body,) in sql("SELECT body FROM claimledger_entries"))
    assert write.source_id not in bodies
    assert write.claims[0].id not in bodies
    assert "wrong" not in bodies
