"""A table or a rule pack can be given as an open file, such as an upload."""

import io
import tempfile
from pathlib import Path

import pytest

import claimledger
from claimledger import InputError, Ledger

TABLE = b"subject,predicate,value\nFern Ltd,ceo,Ana Roe\nLarch Ltd,ceo,\n"
PACK = b"""\
name = "boats"
[predicates.skipper]
subject = "org"
value = "person"
nouns = ["skipper"]
[predicates.skipper.examples]
"The skipper of Fern Ltd is Ana Roe." = ["Fern Ltd -> Ana Roe"]
"""


def upload(content: bytes, name: str) -> io.BytesIO:
    file = io.BytesIO(content)
    file.name = name
    return file


def test_an_open_table_is_imported_as_its_path_is(ledger: Ledger, tmp_path: Path) -> None:
    (path := tmp_path / "firms.csv").write_bytes(TABLE)
    report = ledger.import_table(upload(TABLE, "firms.csv"), keep_original=True)
    assert (report.added, report.originals) == (1, 1)
    assert [it.place for it in report.refused] == ["firms.csv:3"]
    assert ledger.original("firms.csv").data == TABLE
    with path.open("rb") as file:
        assert ledger.import_table(file).added == 0
    assert ledger.import_table(path).added == 0


def test_source_names_a_file_that_has_no_name_or_no_extension() -> None:
    line = b'{"subject": "Fern Ltd", "predicate": "ceo", "value": "Ana Roe"}'
    with claimledger.open(":memory:") as ledger, tempfile.TemporaryFile() as nameless:
        nameless.write(line)
        nameless.seek(0)
        assert ledger.import_table(nameless, source="a.jsonl").added == 1
        assert ledger.import_table(upload(line, "blob"), source="b.jsonl").added == 1
        assert ledger.import_table(upload(line, "c.jsonl"), source="crm.v2").added == 1
        assert [it.name for it in ledger.as_of().sources()] == ["a.jsonl", "b.jsonl", "crm.v2"]


@pytest.mark.parametrize(
    ("file", "source", "message"),
    [
        (io.BytesIO(TABLE), None, "has no name; give one as source"),
        (io.BytesIO(TABLE), "crm", "crm: this is no kind of table.*a name that ends so"),
        (upload(TABLE, "a.pdf"), "a.csv", "a.pdf: this is no kind of table"),
        (upload(b"", "a.csv"), None, "a.csv: the file is empty"),
        (upload(TABLE, "a.xlsx"), None, "a.xlsx: "),
        (io.StringIO("a,b"), "a.csv", "open it in binary mode"),
    ],
)
def test_a_bad_open_table_is_named(file: io.BytesIO, source: str | None, message: str) -> None:
    with claimledger.open(":memory:") as ledger, pytest.raises(InputError, match=message):
        ledger.import_table(file, source=source)


def test_an_open_pack_is_tried_adopted_and_named_in_errors() -> None:
    with claimledger.open(":memory:") as ledger:
        text = "The skipper of Larch Ltd is Ben Oak."
        tried = ledger.extract(text, "note", packs=[upload(PACK, "boats.toml")])
        assert [it.predicate for it in tried.items[0].claims] == ["skipper"]
        ledger.adopt_rules(upload(PACK, "boats.toml"))
        assert [pack.name for pack in ledger.as_of().rules()] == ["boats"]
        with pytest.raises(InputError, match=r"^bad\.toml"):
            ledger.adopt_rules(upload(b"name = ", "bad.toml"))
        with pytest.raises(InputError, match=r"^the pack"):
            ledger.adopt_rules(io.BytesIO(b"\xff\x00"))
