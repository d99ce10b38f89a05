"""Keeping the bytes of ingested files, and what erasure, holds and verify make of them."""

import io
import json
import random
import zipfile
from base64 import b64encode
from email.message import EmailMessage
from hashlib import sha256

import openpyxl
import pytest

import claimledger
from claimledger import ErasureBlockedError, InputError, NotFoundError, VerificationError
from tests.support.documents import at, pdf, run, word
from tests.support.faults.forgeries import export_of, rewrite
from tests.support.files import jsonl, sample, sources
from tests.support.sql import stored_bytes, unguarded
from tests.support.stored import first_format

MEMO = b"Ana Roe lives in Cork.\r\nThe office opens at nine.\r\n"
LINES = jsonl({"id": "a", "text": "It rained."}, {"id": "b", "text": "It snowed."}).encode()


def keep(ledger, data, name, **details):
    return ledger.ingest_bytes(data, name, keep_original=True, **details)


def mail(number, attached=None, **headers):
    message = EmailMessage()
    message["From"], message["Message-ID"] = "desk@example.com", f"<{number}@example.com>"
    message["Date"] = "Mon, 03 Mar 2025 09:00:00 +0000"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(f"Parcel {number} has left.")
    if attached:
        message.add_attachment(attached[1], "application", "octet-stream", filename=attached[0])
    return message.as_bytes()


def workbook(path):
    book = openpyxl.Workbook()
    for sheet, row in (("one", ["Orrin", "Cork"]), ("two", ["Imara Doyle", "Bray"])):
        page = book.create_sheet(sheet)
        page.append(["name", "town"])
        page.append(row)
    book.save(path)
    return path


def test_a_file_comes_back_under_the_logged_hash_and_survives_an_export(ledger, tmp_path):
    noise = b64encode(random.Random(1).randbytes(1_300_000))
    page = b"<html><p>It rained.</p><!-- " + noise + b" --></html>"
    assert keep(ledger, page, "page.html").originals == 1
    logged = sources(ledger)["page.html"]["sha256"]
    for name in ("page.html", logged, logged.upper()):
        file = ledger.original(name)
        assert (file.data, file.sha256, file.sources) == (page, logged, ("page.html",))
    ledger.export(tmp_path / "all.jsonl")
    claimledger.restore(tmp_path / "all.jsonl", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        assert copy.verify() == ledger.verify()
        copy.original("page.html", tmp_path / "back.html")
    assert (tmp_path / "back.html").read_bytes() == page
    with pytest.raises(InputError, match="exists"):
        ledger.original("page.html", tmp_path / "back.html")
    ledger.export(tmp_path / "prov.json", format="prov")
    shown = [ledger.as_of().log().to_dict(), (tmp_path / "prov.json").read_text(), repr(file)]
    assert len(json.dumps(shown)) < 10_000


def test_a_duplicate_gains_its_original_once_and_the_digest_stays(memory):
    with first_format():
        memory.ingest_bytes(MEMO, "memo.txt")
    digest = str(memory.as_of().digest())
    with pytest.raises(NotFoundError, match="--keep-original"):
        memory.original("memo.txt")
    first, again = keep(memory, MEMO, "memo.txt"), keep(memory, MEMO, "memo.txt")
    assert (first.duplicate, first.originals, again.originals) == (1, 1, 0)
    assert first.position == again.position == memory.verify().position
    assert (memory.original("memo.txt").data, str(memory.as_of().digest())) == (MEMO, digest)


def test_other_bytes_with_the_same_text_are_not_passed_off_as_the_original(memory):
    memory.ingest_bytes(MEMO, "memo.txt")
    report = keep(memory, MEMO.replace(b"\r", b""), "memo.txt")
    assert report.originals == 0
    assert "logged from other bytes" in report.notes[0].text


def test_an_older_version_is_given_only_by_its_id(memory):
    keep(memory, MEMO, "memo.txt")
    memory.ingest_bytes(b"It is closed.", "memo.txt")
    with pytest.raises(NotFoundError, match="latest version") as error:
        memory.original("memo.txt")
    assert memory.original(str(error.value)[-32:]).data == MEMO


def test_a_file_of_many_sources_is_kept_once_with_what_was_refused(memory):
    many = jsonl(*({"id": f"n{it}", "text": f"Note {it}."} for it in range(130))) + "{broken\n"
    box = b"".join(
        b"From desk Mon Mar  3 09:00:00 2025\n" + it + b"\n"
        for it in (mail(1), mail(2, ("note.txt", b"It is fragile.")))
    )
    assert len(keep(memory, many.encode(), "many.jsonl").refused) == 1
    keep(memory, box, "box.mbox")
    assert memory.original("n0") == memory.original("n129") == memory.original("many.jsonl")
    assert memory.original("n0").data == many.encode()
    names = memory.original("box.mbox").sources
    assert [memory.original(name).data for name in names] == [box] * 3
    with pytest.raises(InputError):
        keep(memory, b"%PDF-broken", "bad.pdf")
    assert len(memory.as_of().log(kind="original")) == 2
    memory.verify()


def test_each_scope_has_its_own_and_sees_no_other(ledger):
    ana, ben = ledger.within("ana"), ledger.within("ben")
    keep(ana, LINES, "notes.jsonl")
    for name in ("a", "notes.jsonl", sha256(LINES).hexdigest()):
        with pytest.raises(NotFoundError, match="no source or kept file"):
            ben.original(name)
    assert keep(ben, LINES, "notes.jsonl").originals == 1
    assert ledger.erase(scope="ana", reason="asked").originals == ("notes.jsonl",)
    assert ben.original("a").data == ledger.original("notes.jsonl").data == LINES
    ledger.verify()


def test_erasing_one_source_takes_the_file_and_says_so(ledger, db, tmp_path):
    keep(ledger, LINES, "notes.jsonl")
    assert b64encode(LINES).lower() in stored_bytes(db, tmp_path)
    preview = ledger.preview_erasure(source="a")
    assert (preview.sources, preview.originals, preview.parts) == (("a",), ("notes.jsonl",), 0)
    assert "leaves 1 source without it" in preview.notes[0]
    ledger.erase(source="a", reason="asked", preview=preview)
    for gone in (b64encode(LINES).lower(), sha256(LINES).hexdigest().encode()):
        assert gone not in stored_bytes(db, tmp_path)
    with pytest.raises(NotFoundError, match="has no original"):
        ledger.original("b")
    ledger.verify()


def test_redaction_takes_the_file_and_ingesting_again_does_not_bring_it_back(memory, tmp_path):
    table = tmp_path / "towns.csv"
    table.write_text("name,town\nAna Roe,Cork\nBen Ito,Bray\n")
    keep(memory, MEMO, "memo.txt")
    memory.import_table(table, key="name", keep_original=True)
    done = memory.erase(entity="Ana Roe", redact=True, reason="asked")
    assert (done.sources, done.originals) == ((), ("memo.txt", "towns.csv"))
    again = (
        keep(memory, MEMO, "memo.txt"),
        memory.import_table(table, key="name", keep_original=True),
    )
    for report in again:
        assert report.originals == 0
        assert "bring back what has been erased" in report.notes[-1].text
    memory.verify()


def test_a_held_source_keeps_its_file_and_so_the_others_in_it(memory):
    keep(memory, LINES, "notes.jsonl")
    hold = memory.hold(source="b", reason="lawsuit").position
    with pytest.raises(ErasureBlockedError, match="lawsuit"):
        memory.erase(source="a", reason="asked")
    done = memory.erase(source="a", only_free=True, reason="asked")
    assert [(it.kind, it.source) for it in done.kept] == [
        ("source", "a"),
        ("original", "notes.jsonl"),
    ]
    assert (done.entries, memory.original("b").data) == ((), LINES)
    memory.release(hold, reason="settled")
    assert memory.erase(source="a", reason="asked").originals == ("notes.jsonl",)


def test_a_file_is_kept_as_long_as_any_of_its_sources(memory):
    memory.retain("long", at_least=30)
    memory.retain("short", at_most=0)
    rows = [{"id": it, "text": f"It is {it}.", "retention": it} for it in ("long", "short")]
    keep(memory, jsonl(*rows).encode(), "both.jsonl")
    keep(memory, MEMO, "memo.txt", retention="short")
    done = memory.expire()
    assert (done.sources, done.originals) == (("memo.txt",), ("memo.txt",))
    assert [it.source for it in done.kept] == ["short", "both.jsonl"]


@pytest.mark.parametrize("is_held", [False, True])
def test_later_copies_of_a_growing_file_do_not_keep_its_first_record(memory, clock, is_held):
    memory.retain("logs", at_least=10, at_most=10, default=True)
    if is_held:
        memory.hold(source="r1", reason="lawsuit")
    rows, reports, expiries = [], [], []
    for day in (1, 6, 11, 16):
        clock(f"2030-01-{day:02}T12:00:00+00:00")
        rows.append({"id": f"r{day}", "text": f"Note {day}."})
        reports.append(keep(memory, jsonl(*rows).encode(), "log.jsonl"))
        expiries.append(memory.expire())
    assert [it.originals for it in reports] == [1, 1, is_held, 0]
    assert "which is due to expire" in reports[-1].notes[0].text
    assert expiries[-1].sources == (() if is_held else ("r1", "r6"))
    why = "class logs keeps the original of log.jsonl, for its source r6, until 2030-01-16 12:00Z"
    assert is_held or expiries[2].kept[0].blocked_by == (why,)


def zipped(name):
    """An archive whose first member is damaged, and whose second has this name."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("first", b"\0\1")
        archive.writestr(name, b"\0\1")
    return data.getvalue().replace(b"\5\0]", b"\5\0\xff", 1)


HIDING = {
    "member.eml": mail(3, ("scans.zip", zipped("Zoë Quill.png"))),
    "unmarked.eml": mail(4, ("a.bin", "Zoë Quill".encode("utf-16-be"))),
    "embedded.eml": mail(5, ("a.doc", b"\xd8\xd8\0\0\0" + "Zoë Quill".encode("utf-16-le"))),
    "comment.html": b"<p>It rained.</p><!-- by Zo&euml; Quill -->",
    "wide.html": "<p>It rained.</p><!-- by Zoë Quill -->".encode("utf-16"),
    "field.jsonl": json.dumps({"id": "x", "text": "It rained.", "by": "Zoë Quill"}).encode(),
    "attached.eml": mail(1, ("staff.csv", "name\nZoë Quill\n".encode("cp1252"))),
    "author.pdf": pdf(at(72, 700, "It rained."), catalogue=r"/Author (Zo\353 Quill)"),
    "header.eml": mail(2, X_Approved_By="Zoë Quill"),
    "hidden.docx": word(
        f"<p>{run('It rained.')}{run('Zoë Qu', '<vanish/>')}{run('ill', '<vanish/>')}</p>"
    ),
}


def test_a_name_that_the_reader_left_out_takes_the_file_and_leaves_the_source(memory):
    for name, data in {**HIDING, "memo.txt": MEMO}.items():
        keep(memory, data, name)
    assert memory.disclose(entity="Zoë Quill").notes[0].endswith(", ".join(HIDING))
    done = memory.erase(entity="Zoë Quill", reason="asked")
    assert (done.sources, done.originals) == ((), tuple(HIDING))
    assert "has the name outside the text that was read" in done.notes[0]
    assert done.notes[-1].endswith("compressed PDF streams: 1")
    assert memory.original("memo.txt").data == MEMO
    memory.verify()


def test_a_name_that_compressed_bytes_spell_by_chance_takes_nothing(memory):
    keep(memory, sample("sideways.pdf"), "sideways.pdf")
    keep(memory, mail(1, ("noise.bin", random.Random(1).randbytes(300_000))), "noise.eml")
    assert not any(memory.preview_erasure(entity=name).matched for name in ("Bo", "Li"))


def test_a_hold_on_a_name_that_the_reader_left_out_covers_the_file(memory):
    keep(memory, HIDING["comment.html"], "comment.html")
    memory.hold(entity="Zoë Quill", reason="lawsuit")
    with pytest.raises(ErasureBlockedError, match="lawsuit"):
        memory.erase(source="comment.html", reason="asked")


def test_erasing_one_sheet_takes_the_workbook_that_was_kept_for_another(memory, tmp_path):
    path = workbook(tmp_path / "towns.xlsx")
    memory.import_table(path, key="name", sheet="one", source="first")
    report = memory.import_table(path, key="name", sheet="two", source="second", keep_original=True)
    assert (report.originals, report.position) == (1, memory.position)
    assert memory.original("second").data == path.read_bytes()
    assert memory.erase(source="first", reason="asked").originals == ("towns.xlsx",)
    memory.verify()


def test_a_copy_under_another_name_has_an_original_of_its_own(memory):
    keep(memory, MEMO, "one.txt")
    keep(memory, io.BytesIO(MEMO), "two.txt")
    assert memory.erase(source="one.txt", reason="asked").originals == ("one.txt",)
    assert memory.original("two.txt").data == MEMO


def test_a_disclosure_names_the_file_and_has_none_of_its_bytes(memory):
    keep(memory.within("ana"), MEMO, "memo.txt")
    [record] = [it for it in memory.disclose(scope="ana").others if "original" in it.what]
    assert (record.what, record.text) == ("the original file memo.txt", None)


def test_changed_bytes_are_never_given_back(ledger, db):
    keep(ledger, MEMO, "memo.txt")
    number, other = ledger.position, b64encode(MEMO.replace(b"Cork", b"Bray")).decode()
    with unguarded(db) as sql:
        sql(f"UPDATE claimledger_parts SET text = '{other}' WHERE number = {number}")
    for call in (lambda: ledger.original("memo.txt"), ledger.verify):
        with pytest.raises(VerificationError, match=f"entry {number} "):
            call()


@pytest.mark.parametrize(("rehashed", "fault"), [(False, "not a valid"), (True, "its source logs")])
def test_other_bytes_fail_though_the_tree_is_forged_too(memory, tmp_path, rehashed, fault):
    keep(memory, MEMO, "memo.txt")
    memory.export(path := tmp_path / "all.jsonl")
    head, *entries = map(json.loads, path.read_text().splitlines())
    body, other = entries[-1]["body"], MEMO.replace(b"Cork", b"Bray")
    rewrite(entries[-1]["parts"][0], b64encode(other).decode())
    if rehashed:
        rewrite(body, body["text"].replace(sha256(MEMO).hexdigest(), sha256(other).hexdigest()))
    path.write_text(export_of(head, entries))
    with pytest.raises(VerificationError, match=fault):
        claimledger.restore(path, tmp_path / "copy.db")
