"""A seeded few of the inputs that benchmarks/faults.py tries by the thousand."""

import json

import pytest

import claimledger
from claimledger import VerificationError, VersionError
from support.faults import forgeries, fuzz

QUICK = {"dates": 500, "patterns": 4, "packs": 4, "exports": 8}


@pytest.fixture(scope="module")
def parsers(tmp_path_factory):
    with claimledger.open(":memory:") as ledger:
        yield fuzz.Parsers(tmp_path_factory.mktemp("fuzz"), ledger)


@pytest.mark.parametrize("name", fuzz.NAMES)
def test_only_our_own_errors_come_out(name, parsers):
    times = QUICK.get(name, 25)
    assert fuzz.fuzz(parsers, name, times, seed=0).total() == times


def test_the_fuzzer_reports_any_other(parsers, monkeypatch):
    monkeypatch.setattr(fuzz, "periods", lambda text, today: int(text))
    with pytest.raises(AssertionError, match="turn 0: ValueError"):
        fuzz.fuzz(parsers, "dates", 1, seed=0)


@pytest.fixture
def forged(memory, tmp_path):
    """An export in which one text of one kind of entry is changed, and every hash redone."""
    memory.as_of(0, receipts=True).facts()
    memory.claim("K", "p", "v", source="s", trust=70)
    memory.record("approved", receipts=[memory.search("K").receipt])
    memory.export(tmp_path / "log")
    head, *entries = map(json.loads, (tmp_path / "log").read_text().splitlines())

    def forge(old, new):
        parts = (part for entry in entries for part in (entry["body"], *entry["parts"]))
        part = next(part for part in parts if old in part["text"])
        forgeries.rewrite(part, part["text"].replace(old, new, 1))
        (tmp_path / "forged").write_text(forgeries.export_of(head, entries))
        return tmp_path / "forged"

    return forge


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"trust":70', '"trust":700'),
        ('"name":"s"', '"name":"\\u0000"'),
        ('"receipts":[', f'"receipts":[{2**70},'),
        ('["items",1]', '["items",2]'),
        ('{"result":', '{"outcome":'),
        ('"position":0', '"position":9'),
    ],
)
def test_nonsense_with_the_right_hashes_is_not_restored(old, new, forged):
    with pytest.raises(VerificationError, match=r"entry \d+ is not a valid"):
        claimledger.restore(forged(old, new), ":memory:")


def test_a_receipt_of_a_read_that_this_version_lacks_is_kept_but_not_replayed(forged, tmp_path):
    claimledger.restore(forged('"operation":"facts"', '"operation":"later"'), tmp_path / "a.db")
    with claimledger.open(tmp_path / "a.db") as ledger, pytest.raises(VersionError, match="later"):
        ledger.replay(ledger.as_of().receipts()[0].id)
