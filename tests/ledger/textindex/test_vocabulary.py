"""The stored index goes by nothing on the machine, and says which vocabulary built it."""

import json
import os
import shutil
import subprocess
import sys
import unicodedata
import zoneinfo
from hashlib import sha256
from importlib import resources
from pathlib import Path

import pytest

import claimledger
from claimledger import VerificationError, VersionError
from claimledger.ledger.textindex import terms, vocabulary
from claimledger.ledger.textindex.features import analyse
from claimledger.model import characters
from claimledger.model.names import name_key
from claimledger.model.sources import Source
from claimledger.model.time import calendar_time
from support.sql import prompt
from support.stored import INDEXED, upgraded

HERE = Path(__file__).parent
PINNED = json.loads((HERE / "vocabulary.json").read_text("utf-8"))
REMEDY = "if this is meant, raise vocabulary.EDITION and pin the new values in vocabulary.json"
ZONE = "America/Mexico_City"


def filed(text):
    source = Source("s", text, calendar_time(zoneinfo.ZoneInfo("UTC"), 2024, 5, 15))
    found = [(each.row, sorted(each.terms.items())) for each in analyse(1, source, "UTC")]
    return sha256(repr(found).encode()).hexdigest()[:8]


def test_the_vocabulary_is_pinned():
    zones = (resources.files("claimledger.ledger.textindex") / "zones.zip").read_bytes()
    assert sha256(zones).hexdigest() == PINNED["zones"], REMEDY
    assert {text: filed(text) for text in PINNED["texts"]} == PINNED["texts"], REMEDY
    assert vocabulary.current() == PINNED["vocabulary"], "the word lists changed: pin the new hash"


def test_every_character_reads_alike_under_every_python():
    # All but the planes that are empty or private, and every tenth of the Han characters.
    codes = [*range(1, 0xD800), *range(0xF900, 0x20000), *range(0x20000, 0x34000, 10)]
    rows = [
        " ".join(f"A{chr(code)}." for code in codes[n : n + 60]) for n in range(0, len(codes), 60)
    ]
    found = [(filed(row), name_key(row)) for row in rows]
    assert sha256(json.dumps(found).encode()).hexdigest() == PINNED["characters"]


def test_what_counts_as_newer_is_what_unicode_14_left_unassigned():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    newer = characters.newer_characters(everything)
    unassigned = {each for each in everything if unicodedata.category(each) == "Cn"}
    assert newer == unassigned if unicodedata.unidata_version == "14.0.0" else newer > unassigned


def test_a_new_han_character_is_a_word_and_tells_names_apart():
    assert terms.words("Li \U00031350 \U00011f04") == ["li", "\U00031350"]
    assert name_key("Dr. LI \U00031350, \U0001e030\uffff") == "li \U00031350, \U0001e030\uffff"


def test_the_released_index_is_the_one_that_is_built_now(tmp_path):
    def index(path):
        with prompt(str(path)) as sql:
            return [sql(f"SELECT data FROM claimledger_{it}") for it in ("blocks", "postings")]

    released = index(shutil.copy(INDEXED / "ledger.db", tmp_path / "released.db"))
    assert index(upgraded(INDEXED, tmp_path)) == released


def fill(ledger):
    text = "The harbour closed yesterday and opens again on Diwali, " + "as ever " * 60 + "\n\n"
    ledger.ingest(text * 64, "notices", time="2023-07-01T05:30Z")
    ledger.claim("K", "ceo", "Ada", source="registry", valid_from="2023-07-01")
    ledger.claim("K", "ceo", "Bo", source="press", valid_from="2023-07-01")
    view = ledger.as_of(receipts=True)
    return [view.search("the harbour on Diwali 2022").receipt, view.conflicts().receipt]


def test_new_zone_data_raises_no_alarm(db, tmp_path):
    with claimledger.open(db, zone=ZONE) as ledger:
        receipts = fill(ledger)
    # As if Mexico City had kept its summer time.
    (rules := tmp_path / "zones" / ZONE).parent.mkdir(parents=True)
    rules.write_bytes((resources.files("tzdata") / "zoneinfo/America/Chicago").read_bytes())
    elsewhere = {"PYTHONTZPATH": str(tmp_path / "zones")}
    assert run(db, elsewhere, "verify").returncode == 0
    replayed = json.loads(run(db, elsewhere, "replay", receipts[1], "--json").stdout)
    assert replayed["matches"] is None


def run(db, environment, *arguments):
    line = [sys.executable, "-m", "claimledger", "--db", db, *map(str, arguments)]
    how = {"env": os.environ | environment, "cwd": HERE, "capture_output": True, "text": True}
    return subprocess.run(line, **how)


@pytest.fixture(scope="module")
def later_version(tmp_path_factory):
    """The environment of a copy of the package that knows one more holiday."""
    folder = tmp_path_factory.mktemp("later")
    shutil.copytree(Path(claimledger.__file__).parent, folder / "claimledger")
    [holidays] = folder.rglob("holidays.py")
    with_diwali = '"diwali": _fixed(11, 1), "halloween"'
    holidays.write_text(holidays.read_text().replace('"halloween"', with_diwali))
    return {"PYTHONPATH": str(folder)}


def test_a_new_holiday_asks_for_reindexing_and_old_receipts_still_replay(db, ledger, later_version):
    receipts = fill(ledger)
    outgrown = run(db, later_version, "verify")
    assert (outgrown.returncode, "needs re-indexing" in outgrown.stderr) == (2, True)
    assert "Upgraded" in run(db, later_version, "upgrade").stdout
    assert run(db, later_version, "verify").returncode == 0
    replays = [run(db, later_version, "replay", each, "--json").stdout for each in receipts]
    assert [json.loads(replay)["matches"] for replay in replays] == [None, True]


def test_another_versions_mark_excuses_a_different_index_and_nothing_else(db, ledger, tmp_path):
    fill(ledger)
    key = claimledger.keygen(tmp_path / "key", "bank")
    with claimledger.open(":memory:") as other:
        other.define("p")
        anothers = other.checkpoint(tmp_path / "key")
    with prompt(db) as sql:
        sql("UPDATE claimledger_blocks SET vocabulary = :mark", mark="f" * 16)
        ledger.verify()
        sql("DELETE FROM claimledger_postings WHERE page = 0")
        with pytest.raises(VersionError, match="needs re-indexing"):
            ledger.verify()
        with pytest.raises(VerificationError, match="rewritten"):
            ledger.verify(checkpoint=anothers, key=key)
        sql("DELETE FROM claimledger_reliances")
    with pytest.raises(VerificationError, match="claimledger_reliances"):
        ledger.verify()
    assert ledger.rebuild() == ledger.verify()
