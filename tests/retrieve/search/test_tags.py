import json

import pytest

import claimledger
from claimledger import InputError
from claimledger.ledger.textindex import BLOCK
from support.stored import INDEXED, upgraded


def found(ledger, **options):
    return sorted(it.citation.source for it in ledger.search("refunds", **options).items)


@pytest.mark.parametrize("filler", [0, BLOCK], ids=["unpacked", "packed"])
def test_a_source_must_have_every_tag_with_one_of_its_values(ledger, filler):
    ledger.ingest("Refunds take a week.", "uk", tags={"region": "uk", "team": "care"})
    ledger.ingest("Refunds go by cheque.", "us", tags={"region": "us", "team": "care"})
    ledger.ingest("Refunds need a receipt.", "odd", tags={"region:uk": "x", "team": "Care"})
    ledger.claim("Refunds", "owner", "Ana Roe", source="registry")
    ledger.ingest(("tide " * 100 + "\n\n") * filler + "The end.", "tides")
    assert found(ledger, tags={}) == ["odd", "registry", "uk", "us"]
    assert found(ledger, tags={"team": "care"}) == ["uk", "us"]
    assert found(ledger, tags={"team": "care", "region": {"uk", "ie"}}) == ["uk"]
    assert found(ledger, tags={"region": "care"}) == []
    assert ledger.replay(ledger.search("refunds", tags={"region": ("uk",)}).receipt).matches
    ledger.verify()


def test_turns_and_episodes_have_tags(memory):
    for channel in ("web", "phone"):
        tags = {"channel": channel}
        memory.remember(f"My refund by {channel} is late.", thread=channel, tags=tags)
        memory.record_episode("Chase a refund", channel, success=True, source=channel, tags=tags)
    tags = {"channel": "web"}
    items = memory.context("my late refund", turns=0, tags=tags).items
    assert {it.citation.source for it in items} == {"web#1", "web"}
    assert [it.outcome for it in memory.examples("a refund", tags=tags).items] == ["web"]
    assert memory.as_of().sources("web#1").to_dict()["items"][0]["tags"] == tags


def test_other_tags_make_another_version_in_any_order(memory):
    assert not memory.ingest("Refunds.", "a", tags={"x": "1", "y": "2"}).duplicate
    assert memory.ingest("Refunds.", "a", tags={"y": "2", "x": "1"}).duplicate
    assert not memory.ingest("Refunds.", "a").duplicate
    assert memory.ingest("Refunds.", "a", tags={}).duplicate


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        (["a"], "give a mapping"),
        ("a=b", "give a mapping"),
        ({"a": 1}, "tag 'a' is 1"),
        ({"a": None}, "tag 'a' is None"),
        ({"a": []}, "tag 'a' is"),
        ({1: "a"}, "a tag's name is 1"),
        ({" ": "a"}, "a tag's name is empty"),
        ({"a": "b\0"}, "a NUL"),
        ({"a": "b" * 501}, "keep it to 500"),
        ({str(n): "a" for n in range(33)}, "keep to 32"),
    ],
)
def test_bad_tags_are_refused(memory, tags, cause):
    for call in (
        lambda: memory.ingest("Refunds.", "a", tags=tags),
        lambda: memory.ingest_bytes(b"Refunds.", "a.txt", tags=tags),
        lambda: memory.remember("Hello", tags=tags),
        lambda: memory.search("refunds", tags=tags),
    ):
        with pytest.raises(InputError, match=cause):
            call()
    assert memory.position == 0


def test_the_tags_of_a_file_a_call_and_a_manifest_add_up(memory, tmp_path):
    lines = [
        {"id": "a", "text": "One.", "tags": {"own": "1", "call": "forged", "Row": "forged"}},
        {"id": "b", "text": "Two.", "tags": ["keyword"]},
    ]
    (tmp_path / "notes.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (manifest := tmp_path / "files.csv").write_text("file,Tag: Row,tags\nnotes.jsonl,3,old\n")
    report = memory.ingest_path(manifest=manifest, tags={"call": "2", "Row": "0"})
    assert [dict(it.tags) for it in memory.as_of().sources().items] == [
        {"own": "1", "call": "2", "Row": "3"},
        {"call": "2", "Row": "3"},
    ]
    assert report.ignored_fields == ("tags",)
    assert "columns left out: tags" in report.notes[0].text


def test_a_file_whose_tags_an_earlier_release_ignored_is_still_a_duplicate(tmp_path):
    with claimledger.open(upgraded(INDEXED, tmp_path)) as ledger:
        old = ledger.as_of().sources().items[0]
        fields = ("text", "time", "title", "speaker", "thread", "origin", "kind")
        line = {"id": old.name, "tags": {"a": "b"}} | {it: getattr(old, it) for it in fields}
        content = json.dumps(line).encode()
        assert ledger.ingest_bytes(content, "notes.jsonl").duplicate == 1
        assert ledger.ingest_bytes(content, "notes.jsonl", tags={"c": "d"}).new == 1


def test_erasing_an_entity_finds_it_in_tags(memory):
    memory.ingest("Refunds are late.", "a", tags={"status": "Imara Doyle"})
    memory.ingest("Refunds are early.", "b", tags={"Imara Doyle": "yes"})
    memory.ingest("Refunds are paid.", "c", tags={"status": "open"})
    memory.as_of(receipts=True).sources()
    memory.search("refunds", tags={"status": ["Imara Doyle", "open"]})
    assert memory.erase(entity="Imara Doyle", reason="asked").sources == ("a", "b")
    with memory._store.database.reading() as connection:
        held = [
            connection.exec_driver_sql(f"SELECT * FROM claimledger_{it}").all()
            for it in ("entries", "parts")
        ]
    assert "Imara" not in repr([list(map(tuple, rows)) for rows in held])
