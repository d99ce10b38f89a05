"""A sheet is read rightly, or refused, whatever a spreadsheet has done to it."""

import datetime
import io
import json

import openpyxl
import pytest

import claimledger
from claimledger import InputError
from support.queues import rivals, rows_of, saved

REASON = 'Müller said "yes";\nthen, no'


@pytest.fixture(scope="module")
def ledger():
    """It is shared, so the tests make only dry runs."""
    with claimledger.open(":memory:", actor="tester") as opened:
        rivals(opened, "00123456", "arrival", "7:55 p.m.", "7:55 p.m.", "7:43 p.m.")
        rivals(opened, "=Café", "share", "1/2", "1/2", "-5", value_type="text")
        yield opened


@pytest.fixture
def rows(ledger):
    first, second = rows_of(ledger.as_of().queue(kind="conflict"))
    return [first | {"winner": "b", "reason": REASON}, second | {"winner": "'-5", "reason": "'=1"}]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in [list(rows[0]), *(list(row.values()) for row in rows)]:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SAVED = {
    "as written": saved,
    "with a mark": lambda rows: saved(rows, "utf-8-sig"),
    "semicolons in a code page": lambda rows: saved(rows, "cp1252", delimiter=";"),
    "unicode text": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "sorted": lambda rows: saved(rows[::-1]),
    "columns moved, added and recased": lambda rows: saved(
        [{"Mine": "x", **{name.title(): row[name] for name in sorted(row)}} for row in rows]
    ),
    "title and blank rows": lambda rows: b"March,,\n\n" + saved([*rows, {}]) + b"\n\n",
    "two sheets joined": lambda rows: saved(rows[:1]) + saved(rows[1:]),
    "workbook": workbook,
    "a tab for each": lambda rows: workbook(rows[:1], rows[1:]),
    "json lines": lambda rows: "\n".join(map(json.dumps, rows)).encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_however_it_was_saved(ledger, rows, save):
    report = ledger.decide_many(save(rows), dry_run=True)
    assert report.refused == ()
    assert {(it.choice, it.reason) for it in report.settled} == {
        ("7:43 p.m.", REASON),
        ("-5", "=1"),
    }


def test_what_is_typed_in_another_column_is_read_or_pointed_out(memory):
    item = rivals(memory, "Tain", "chair", "Dana", "Ivo")
    memory.note(item, "=asked", assign="bo")
    [row] = rows_of(memory.as_of().queue())
    assert memory.decide_many([{"id": item.id, "Notes": "phoned", "assignee": "cy"}]).notes == ()
    [now] = memory.as_of().queue()
    assert (now.assignee, now.notes[2].text) == ("cy", "phoned")
    assert memory.decide_many(saved([row])).notes == ()
    for column in ("assigned so far", "notes so far", "verdict"):
        [note] = memory.decide_many(saved([row | {column: "di"}])).notes
        assert (note.place, f"under '{column}' is not read" in note.text) == ("line 2", True)


def test_decide_takes_a_letter_that_is_no_value(memory):
    for name, winner, expected in (("Tain", "b", "Ivo"), ("Orrin", "side A", "Dana")):
        item = rivals(memory, name, "chair", "Dana", "Dana", "Ivo")
        assert memory.decide(item.id, winner, reason="seen").ruling.winner == expected
    item = rivals(memory, "Tain", "grade", "C", "C", "A")
    with pytest.raises(InputError, match='write "side B"'):
        memory.decide(item.id, "B", reason="seen")
    assert memory.decide(item.id, "A", reason="seen").ruling.winner == "A"


def test_no_cell_is_a_formula_and_no_id_or_side_is_a_number_or_a_time(ledger):
    queue = ledger.as_of().queue(kind="conflict")
    assert queue.to_csv().startswith('\ufeff"id",')
    row = rows_of(queue)[1]
    assert row["id"] == f"conflict-{queue[1].id}"
    assert [row["subject"], row["side A"], row["side B"]] == [
        "'=Café",
        "1/2 [site 1, site 2]",
        "'-5 [site 3]",
    ]
    pasted = ledger.decide_many([row | {"winner": row["side B"]}], reason="seen", dry_run=True)
    assert pasted.settled[0].choice == "-5"


def test_a_workbooks_time_is_read_and_its_date_is_not_guessed(ledger, rows):
    rows[0]["winner"], rows[1]["winner"] = datetime.time(19, 43), datetime.date(2025, 1, 2)
    report = ledger.decide_many(workbook(rows), dry_run=True)
    assert [it.choice for it in report.settled] == ["7:43 p.m."]
    assert report.refused[0].place == "line 3"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"id": "1.2E+45"}, "a spreadsheet has rewritten it"),
        ({"id": "123456"}, "cut short"),
        ({"id": ""}, "it has no id"),
        ({"id": "12:0-45/address", "winner": "dismiss"}, "not open"),
        ({"id": "ruling-9"}, "write approve or reject"),
        ({"reason": "#NAME?"}, "took it for a formula"),
        ({"winner": "02-Jan"}, "give its letter (A: 1/2; B: -5)"),
    ],
    ids=str,
)
def test_a_spoilt_row_is_refused_by_its_line_and_its_row(ledger, rows, cells, cause):
    report = ledger.decide_many(saved([rows[0], rows[1] | cells]), dry_run=True)
    [refusal] = report.refused
    assert (len(report.settled), refusal.place) == (1, "line 4 (row 3)")
    assert cause in refusal.reason


def test_a_stray_comma_does_not_move_a_reason_into_the_next_column(ledger):
    text = ledger.as_of().queue(kind="conflict").to_csv()
    edited = text.replace('"arrival","",""', '"arrival",A,phoned, twice').encode()
    report = ledger.decide_many(edited, dry_run=True)
    assert (report.settled, report.refused[0].place) == ((), "line 2")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"subject,value\nTain,Dana\n", "no row has the headings id and winner"),
        (b"id,winner,Winner\n", "two columns are headed winner"),
        (b'id,winner\nabcdef12,"A\nabcdef13,B\n', "line 2: a quote is never closed"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "save it as .xlsx or .csv"),
    ],
)
def test_a_file_that_is_no_sheet(ledger, data, message):
    with pytest.raises(InputError, match=message):
        ledger.decide_many(data)


@pytest.mark.parametrize(
    ("first", "second", "readings"),
    [
        ("Dana Royle", "Ivo Marsh", {"a": 0, "2": 1, "IVO MARSH": 1, "C": None, "3": None}),
        ("B", "A", {"A": None, "B": None, "side A": 0, "Side 2": 1, "1": 0}),
        ("C", "D", {"C": 0, "A": None, "side b": 1}),
        ("2", "1", {"1": None, "2": None, "A": 0}),
        ("30", "45", {"2": None, "45.0": 1, "45,0": 1, "side 2": 1}),
        ("2 years", "3 years", {"2": None, "B": 1}),
        ("1.10", "1.1", {"1.1": None, "1.10": None, "B": 1}),
        ("007", "12e3", {"7": 0, "1.20E+04": 1}),
        ("1/5", "9", {"1.5": None, "1/5": 0}),
        ("7:55 p.m.", "7:55 a.m.", {"7:55:00 PM": 0, "19:55": 0, "7:55": None, "2": 1}),
        ("7:55 p.m.", "7:55 PM", {"7:55 p.m.": 0, "7:55 PM": None}),
        ("2025-03-04", "04/03/2025", {"04/03/2025": None}),
        ("side B", "Ivo", {"side B": None, "A": 0, "B": 1}),
    ],
)
def test_a_winner_is_never_read_in_one_of_two_ways(memory, first, second, readings):
    item = rivals(memory, "Tain", "mark", first, first, second, value_type="text")
    for winner, expected in readings.items():
        report = memory.decide_many([{"id": item.id, "winner": winner}], reason="r", dry_run=True)
        chosen = [(first, second).index(it.choice) for it in report.settled]
        assert chosen == ([] if expected is None else [expected]), winner


def test_a_letter_keeps_its_side_when_a_definition_reorders_the_values(memory):
    item = rivals(memory, "AA-1", "arrival", "10:05 p.m.", "9:15 p.m.", value_type="text")
    memory.define("arrival", tolerance="1 min")
    [now] = memory.as_of().queue()
    assert (now.id, now.sides) == (item.id, item.sides)


def test_a_conflict_with_more_sides_than_letters(memory):
    item = rivals(memory, "Tain", "mark", *(f"mark {number}" for number in range(28)))
    [row] = rows_of(memory.as_of().queue(kind="conflict"))
    assert (row["choices"], row["side Z"].count("[")) == ("A to AB", 3)
    [settled] = memory.decide_many([row | {"winner": "ab"}], reason="seen").settled
    assert settled.choice == item.sides[27].value
