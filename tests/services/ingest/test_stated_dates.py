"""A document's stated date as its time, and files that an earlier release read otherwise."""

from unittest.mock import patch

import pytest
from openpyxl import Workbook

from claimledger.extract.readers.records import Original
from claimledger.extract.tables.rows import typed
from support.stored import first_format

MEMO = "Date: 3 May 2024\n\nIda Lund moved to Bristol yesterday."
PAGE = b"<html><title>Tarn</title><p>Ida Lund lives in Leeds.</p></html>"
CHAT = b"[13/05/2024, 09:00:00] Ida Lund: I live in Leeds.\n[13/05/2024, 09:01:00] Omar: Good.\n"


def times(ledger):
    return [source.time for source in ledger.as_of().sources()]


def test_a_text_takes_its_stated_date_and_says_so(ledger):
    write = ledger.ingest(MEMO, "memo")
    assert (times(ledger), write.claims[0].valid_from) == (["2024-05-03"], "2024-05-02")
    [note] = write.notes
    assert note.text == "its time, 2024-05-03, was taken from its text: 'Date: 3 May 2024'"
    assert ledger.extract(MEMO, "memo").notes == (note,)
    assert ledger.ingest(MEMO, "memo").duplicate


def test_a_file_does_too_unless_it_is_given_a_time(ledger):
    assert len(ledger.ingest_bytes(MEMO.encode(), "a.txt").notes) == 1
    assert ledger.ingest_bytes(MEMO.encode(), "b.txt", time="2020-01-01").notes == ()
    assert times(ledger) == ["2024-05-03", "2020-01-01"]
    assert ledger.extract(MEMO.encode(), "a.txt").items[0].source.time == "2024-05-03"


@pytest.mark.parametrize("turn", [{"origin": "user"}, {"speaker": "Ida Lund", "thread": "t"}])
def test_a_turn_does_not(ledger, turn):
    ledger.ingest(MEMO, "turn", **turn)
    assert times(ledger) == [None]


def as_released(ledger, content, name, **details):
    """Ingest a file in the first format, with a reader that takes its bytes for one plain text."""

    def read(original: Original, _):
        yield original.record(original.data.decode(original.encoding or "utf-8"))

    with (
        first_format(),
        patch("claimledger.extract.readers.read", read),
        patch("claimledger.services.ingest.arrivals.stated_date", return_value=None),
    ):
        if isinstance(content, str):
            return ledger.ingest(content, name, **details)
        return ledger.ingest_bytes(content, name, **details)


def test_a_text_that_was_logged_with_no_time_is_a_duplicate(ledger):
    old = as_released(ledger, MEMO, "memo")
    again = ledger.ingest(MEMO, "memo")
    assert (again.duplicate, again.source_id, again.position) == (True, old.source_id, old.position)
    assert "replaces=True" in again.notes[0].text
    assert not ledger.ingest(MEMO, "memo", replaces=True).duplicate
    assert times(ledger) == ["2024-05-03"]


FILES = {"memo.txt": MEMO.encode(), "page.html": PAGE, "chat.txt": CHAT}


@pytest.mark.parametrize("details", [{}, {"speaker": "Ida Lund", "kind": "episode"}], ids=str)
@pytest.mark.parametrize("name", ["page.html", "chat.txt"])
def test_a_file_that_is_now_read_otherwise_is_a_duplicate_until_replaced(ledger, name, details):
    old = as_released(ledger, FILES[name], name, **details)
    [logged] = ledger.as_of().sources()
    again = ledger.ingest_bytes(FILES[name], name, **details)
    assert (again.new, again.duplicate, again.position) == (0, 1, old.position)
    assert [note.place for note in again.notes if "--replace" in note.text] == [name]

    fresh = ledger.ingest_bytes(FILES[name], name, replaces=True, **details)
    assert (bool(fresh.new), fresh.refused) == (True, ())
    assert logged.source_id not in [source.source_id for source in ledger.as_of().sources()]
    assert ledger.ingest_bytes(FILES[name], name, **details).duplicate == fresh.new
    ledger.verify()


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("then", "now"),
    [({}, {"time": "2021-01-01"}), ({}, {"about": "Tarn"}), ({"kind": "episode"}, {})],
    ids=str,
)
def test_other_details_still_make_a_new_source(ledger, name, then, now):
    as_released(ledger, FILES[name], name, **then)
    assert ledger.ingest_bytes(FILES[name], name, **now).duplicate == 0


def test_so_do_other_bytes_and_another_encoding(ledger):
    russian = "Иван живёт в Казани.".encode("koi8-r")
    as_released(ledger, russian, "ivan.txt", encoding="cp1251")
    as_released(ledger, PAGE, "page.html")
    assert ledger.ingest_bytes(russian, "ivan.txt", encoding="koi8-r").new == 1
    assert ledger.ingest_bytes(PAGE.replace(b"Leeds", b"York"), "page.html").new == 1


def test_a_date_that_is_yet_to_come_is_not_taken(memory):
    memory.ingest("Date: 3 May 2199\n\nThe CEO of Tarn Ltd is Ida Lund.", "memo")
    assert (times(memory), memory.get("Tarn Ltd", "ceo").status) == ([None], "supported")


@pytest.mark.parametrize(
    ("about", "subjects"),
    [("Tarn plc", ["Tarn plc"]), ("Bank of Leeds", ["Bank of Leeds"]), ("Report a bug", [])],
)
def test_a_files_own_about_counts_only_if_it_is_a_name(memory, about, subjects):
    memory.ingest_bytes(f"---\nabout: {about}\n---\nOur CEO is Ida Lund.\n".encode(), "note.md")
    assert [fact.subject for fact in memory.as_of().facts()] == subjects


@pytest.fixture
def workbook(tmp_path):
    book = Workbook()
    for sheet, firm in ((book.active, "Tarn Ltd"), (book.create_sheet("Other"), "Wexo Inc")):
        sheet.append(["firm", "limit"])
        sheet.append([firm, 1200])
        sheet["B2"].number_format = '"£"#,##0'
    book.save(tmp_path / "limits.xlsx")
    return tmp_path / "limits.xlsx"


def test_a_workbook_that_was_imported_with_bare_numbers_is_a_duplicate(ledger, workbook):
    def limits():
        return [(it.subject, it.values[0].value) for it in ledger.as_of().facts()]

    bare = patch("claimledger.extract.tables.workbooks.as_shown", lambda it, _: typed(it))
    with first_format(), bare:
        ledger.import_table(workbook, key="firm", sheet="Sheet")
    again = ledger.import_table(workbook, key="firm", sheet="Sheet")
    assert (again.added, limits()) == (0, [("Tarn Ltd", "1200")])
    assert "--replace" in again.notes[0].text
    ledger.import_table(workbook, key="firm", sheet="Sheet", replace=True)
    assert limits() == [("Tarn Ltd", "£1200")]


def test_a_column_of_numbers_leaves_out_a_cells_currency(memory, workbook):
    memory.define("limit", value_type="number")
    assert not memory.import_table(workbook, key="firm", sheet="Other").refused
    assert memory.require("Wexo Inc", "limit") == "1200"
