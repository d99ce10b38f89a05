"""The hashed format, against a verifier that knows only its documentation."""

import re
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimledger import Entity
from claimledger.ledger.log.bodies import Body, shapes_in, topic_of
from claimledger.ledger.log.merkle import Frontier, leaf_hash
from claimledger.model import canonical
from claimledger.model.formats import LATEST
from support import verifier
from support.files import sample
from support.packs import GRANT, Ratings, pack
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
        frontier.extend([leaf])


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


def test_a_stranger_gets_the_same_ids_and_digest(open_ledger, tmp_path):
    ledger = open_ledger(zone="Europe/London")
    table = tmp_path / "fees.csv"
    table.write_text("name,fee\nNorvane,$7\n")
    said = {"speaker": "Ana", "time": "2021-07-01", "retention": "r"}
    denial = {"negated": True, "trust": 70, "qualifiers": {"b": "1", "a": "2"}}
    for write in [
        lambda: ledger.ingest("I moved to Århus in July 2020.", "call", **said),
        lambda: ledger.claim(Entity("K", "1"), "fee", "$5", source="s", **denial),
        lambda: ledger.ingest_bytes(sample("review.pdf"), "review.pdf"),
        lambda: ledger.import_table(table, key="name", source="t", snapshot="2024-06-30"),
        lambda: ledger.adopt_rules(pack()),
        lambda: ledger.ingest(GRANT, "grant", origin="model"),
        lambda: ledger.ingest("Tain Ltd is rated AA.", "agency", extractors=[Ratings()]),
        lambda: ledger.define("fee", cardinality="one", policy="latest"),
        lambda: ledger.ingest("I live in Cork.", "call", replaces=True, trust=10, **said),
        lambda: ledger.drop_rules("lending"),
        ledger.reextract,
    ]:
        write()
        log = ledger.as_of().log()
        entries = [(entry.number, entry.kind, entry.to_dict()["body"]) for entry in log]
        assert ledger.as_of().digest() == verifier.digest(entries)
    bodies = {number: body for number, _, body in entries}
    for entry, body in zip(log, bodies.values(), strict=True):
        if entry.kind == "source":
            assert entry.id == verifier.source_id(body)
        elif entry.kind == "claim":
            assert entry.id == verifier.claim_id(body, bodies[body["source"]])
    used = {field for body in bodies.values() for field in body}
    assert used >= {"sha256", "pages", "page", "cell", "version", "implied", "reextracted"}


@pytest.mark.parametrize("shape", get_args(Body), ids=lambda shape: shape.__name__)
def test_every_field_of_every_body_is_documented(shape):
    kinds = {each: kind for kind, each in shapes_in(LATEST).items()}
    name = kinds.get(shape) or topic_of(shape)
    page = (Path(__file__).parents[3] / "docs" / "format.md").read_text("utf-8")
    [row] = re.findall(rf"^\| `{name}` \|(.*)", page.partition("## Bodies")[2], re.MULTILINE)
    assert [field for field in shape.__struct_fields__ if f"`{field}`" not in row] == []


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
