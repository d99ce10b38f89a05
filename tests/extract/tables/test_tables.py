from datetime import date
from itertools import permutations

import openpyxl
import pytest

from claimledger import InputError

CLEAN = """Symbol,Company Name,Listed,Share %
KLP,"Zoë, Roe & Co",2021-04-23,12.5
007,Norvane,2020-03-04,1200.75
"""
FACTS = {
    ("KLP", "company_name"): "Zoë, Roe & Co",
    ("KLP", "listed"): "2021-04-23",
    ("KLP", "share_percent"): "12.5",
    ("007", "company_name"): "Norvane",
    ("007", "listed"): "2020-03-04",
    ("007", "share_percent"): "1200.75",
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return save


def facts(ledger, valid_at=None):
    found = ledger.as_of(valid_at=valid_at).facts()
    return {(f.subject, f.predicate): " | ".join(s.value for s in f.values) for f in found}


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("12.5", "1.25E+01").replace("1200.75", "１２００.７５"), "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (
            "Symbol\tCompany Name\tListed\tShare %\n"
            "KLP\tZoë, Roe & Co\t23 Apr 2021\t12.5\n007\tNorvane\t4-Mar-2020\t1200.75",
            "utf-16",
        ),
        (
            "sep=;\nSymbol;Company Name;Listed;Share %\n"
            "KLP;Zoë, Roe & Co;23.04.2021;12,5\n007;Norvane;04.03.2020;1.200,75\n",
            "utf-8",
        ),
        (CLEAN.replace("2021-04-23", "4/23/2021").replace("2020-03-04", "3/4/2020"), "utf-8"),
        (
            "Index members, by symbol\nExported today,,,\n\n"
            + CLEAN.replace("\n007", "\n,,,\n\n007"),
            "utf-8",
        ),
        (CLEAN.replace("\n", ",,\n").replace(",Norvane,", ", Norvane , "), "utf-8"),
        (
            "".join(
                f"{i},{line}\n" for i, line in zip(["", 0, 1], CLEAN.splitlines(), strict=True)
            ),
            "utf-8",
        ),
        (
            CLEAN.replace("007", '="007"').replace("1200.75", "1 200.75") + CLEAN.splitlines()[0],
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(memory, saved, content, encoding):
    report = memory.import_table(saved(content, encoding=encoding), key="symbol")
    assert (facts(memory), report.refused) == (FACTS, ())


def test_layout_and_encoding_change_no_id(open_ledger, saved):
    one, other = open_ledger(), open_ledger()
    one.import_table(saved(CLEAN), key="Symbol")
    other.import_table(saved("A title\n\n" + CLEAN, encoding="utf-16"), key="Symbol")
    assert one.as_of().digest() == other.as_of().digest()
    cited = other.get("007", "listed").values[0].claims[0].citation
    assert (cited.source, cited.row, cited.column, cited.quote) == (
        "table.csv",
        5,
        "Listed",
        "2020-03-04",
    )
    assert other.import_table(saved(CLEAN), key="Symbol").added == 0
    assert other.search("Norvane").items
    other.verify()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_a_workbook(memory, tmp_path):
    header = ["Symbol", "Company Name", "Listed", "Share %"]
    rows = [
        ["Members"],
        [],
        header,
        ["KLP", "Zoë, Roe & Co", date(2021, 4, 23), 12.5],
        [7, "Norvane", date(2020, 3, 4), 1200.75],
        ["BAD", "=A1"],
        ["ERR", "#REF!"],
    ]
    path = tmp_path / "a.xlsx"
    book = workbook(path, Notes=[["Read me"]], Members=rows)
    book["Members"]["A5"].number_format = "000"
    book.save(path)
    report = memory.import_table(path, key="Symbol")
    assert facts(memory) == FACTS
    assert [r.reason.split(";")[0] for r in report.refused] == [
        "cell B6 is a formula with no saved result",
        "cell B7 is #REF!",
    ]
    workbook(path, Old=rows, New=[["Symbol", "Staff"], ["KLP", 9]])
    with pytest.raises(InputError, match="choose with --sheet from: 'Old', 'New'"):
        memory.import_table(path, key="Symbol")
    assert memory.import_table(path, key="Symbol", sheet="New").added == 1


def test_json_lines(memory, saved):
    lines = '{"id": "K", "fee": 1.234, "open": true, "note": null}\n{"id": "L", "fee": [1]}\n{"id'
    report = memory.import_table(saved(lines, "a.jsonl"), key="id", decimal_comma=True)
    assert facts(memory) == {("K", "fee"): "1.234", ("K", "open"): "true"}
    assert [refusal.place[-2:] for refusal in report.refused] == [":2", ":3"]


def test_one_claim_a_row_with_dates_sources_and_qualifiers(ledger, saved):
    content = (
        "Firm,Predicate,Value,Source,Since,valid to,Trust,Negated,Note,Junk\n"
        "K,ceo,Ada,registry,2015,N/A,90,no,first term,x\n"
        "K,ceo,Ben,,31/01/2020,,,,,x\n"
        "K,ceo,Cy,blog,2020,2019,,,,x\n"
        ",ceo,Di,blog,,,,,,x\n"
    )
    rename = {"Firm": "subject", "since": "Valid From", "Absent": "value"}
    report = ledger.import_table(saved(content), source="crm", rename=rename, skip=["junk"])
    assert [(r.place[-1], r.reason.split(";")[0]) for r in report.refused] == [
        ("4", "valid_to 2019 is not after valid_from 2020"),
        ("5", "it has no subject"),
    ]
    assert [
        (c.value, c.citation.source, c.trust, c.valid_from, dict(c.qualifiers))
        for c in ledger.as_of().history("K")
    ] == [
        ("Ada", "registry", 90, "2015", {"note": "first term"}),
        ("Ben", "crm", 50, "2020-01-31", {}),
    ]


@pytest.mark.parametrize(
    ("cell", "setting", "flag", "readings"),
    [
        ("03/04/2025", "day_first", "--day-first or --month-first", ["2025-04-03", "2025-03-04"]),
        ("1.234", "decimal_comma", "--decimal-comma or --decimal-point", ["1234", "1.234"]),
    ],
)
def test_an_ambiguous_cell_stops_the_import_and_names_the_flag(
    open_ledger, saved, cell, setting, flag, readings
):
    path = saved(f"id;x\nK;{cell}\n")
    for choice, reading in zip([True, False], readings, strict=True):
        ledger = open_ledger()
        with pytest.raises(InputError, match=f"table.csv: line 2, column 'x': '{cell}' .*{flag}"):
            ledger.import_table(path, key="id")
        assert ledger.position == 0
        ledger.import_table(path, key="id", **{setting: choice})
        assert facts(ledger) == {("K", "x"): reading}


def test_what_only_looks_like_a_number_or_date_is_kept_as_written(memory, saved):
    cells = {
        "phone": "912 345 678",
        "version": "1.2.10",
        "ip": "10.0.0.1",
        "ref": "45/67/2020",
        "na": "NA",
    }
    memory.import_table(saved(f"id,{','.join(cells)}\nK,{','.join(cells.values())}\n"), key="id")
    assert facts(memory) == {("K", name): cell for name, cell in cells.items()}


def test_totals_and_spreadsheet_errors_are_reported_not_claimed(memory, saved):
    report = memory.import_table(saved("id,staff\nK,1 300\nL,#DIV/0!\nTotal,1300\n"), key="id")
    assert facts(memory) == {("K", "staff"): "1300"}
    assert [refusal.place[-1] for refusal in report.refused] == ["3", "4"]


def test_ragged_rows_are_reported_by_line(memory, saved):
    path = saved('id,a,b\nK,"two\nlines",2\nL,1\nM,1,2,3\nN,1,2\n')
    report = memory.import_table(path, key="id")
    assert [(r.place, r.reason.split(";")[0]) for r in report.refused] == [
        (f"{path}:4", "it has 2 fields and the header has 3"),
        (f"{path}:5", "it has 4 fields and the header has 3"),
    ]
    assert (report.rows, report.claims) == (2, 4)


@pytest.mark.parametrize(
    ("content", "how", "message"),
    [
        ("a,b\n1,2\n", {"key": "c"}, "no header has the key 'c'.*'a', 'b'"),
        ("a,b\n1,2\n", {}, "use --map to name them, or --key"),
        ("id,A,a\nK,1,2\n", {"key": "id"}, "2 columns are named a"),
        (
            "subject,predicate,value,trust\nK,p,v,10\nL,p,v,90\n",
            {},
            "line 3: .* trust 90 here and 10",
        ),
        ("id,d\nK,23/04/2025\n", {"key": "id", "day_first": False}, "not in the order given"),
        ('id,a,b\nK,1.250,"3,5"\n', {"key": "id"}, "--decimal-comma or --decimal-point"),
        ("id,,a\nK,x,2\n", {"key": "id"}, "column 2 has no name"),
        ('id,a\nK,"open\nL,2\n', {"key": "id"}, "line 2: a quote is never closed"),
        ("id,a\n", {"key": "id", "source": "s", "snapshot": "2025-01-01"}, "no row can be read"),
        ("id,a\nK,1\n", {"key": "id", "snapshot": "2025-01-01"}, "name the series"),
        ("id,a\nK,1\n", {"key": "id", "source": "s", "snapshot": "2025"}, "whole year"),
        (
            "id,source\nK,1\n",
            {"key": "id", "source": "s", "snapshot": "2025-01-01"},
            "skip column source",
        ),
    ],
)
def test_a_table_that_cannot_be_read_writes_nothing(memory, saved, content, how, message):
    with pytest.raises(InputError, match=message):
        memory.import_table(saved(content), **how)
    assert memory.position == 0


SNAPSHOTS = {
    "2020-01-01": {"A": "Apple Inc.", "B": "Brine"},
    "2021-01-01": {"A": "Apple Inc", "C": "Cove"},
    "2022-01-01": {"A": "Pear", "B": "Brine", "C": "Cove"},
}


def load(ledger, saved, day, table, **how):
    path = saved("id,name\n" + "".join(f"{key},{name}\n" for key, name in table.items()))
    ledger.import_table(path, key="id", source="index", snapshot=day, **how)


def test_snapshots_read_back_cell_for_cell_in_whatever_order_they_are_loaded(open_ledger, saved):
    digests = set()
    for days in permutations(SNAPSHOTS):
        ledger = open_ledger()
        for day in days:
            load(ledger, saved, day, SNAPSHOTS[day])
        for day, table in SNAPSHOTS.items():
            assert facts(ledger, day) == {(key, "name"): name for key, name in table.items()}
        assert not ledger.as_of().conflicts()
        digests.add(ledger.as_of().digest())
    assert len(digests) == 1


def test_a_snapshot_contests_other_sources_and_can_be_corrected_or_retracted(ledger, saved):
    for day, table in SNAPSHOTS.items():
        load(ledger, saved, day, table)
    ledger.claim("B", "name", "Brine", source="letter", seen_at="2020-06-01")
    ledger.claim("C", "name", "Creek", source="letter", seen_at="2020-06-01")
    assert facts(ledger, "2021-06-01") == {
        ("A", "name"): "Apple Inc",
        ("B", "name"): "Brine",
        ("C", "name"): "Cove | Creek",
    }
    load(ledger, saved, "2021-01-01", {"D": "Dock"}, replace=True)
    assert ("A", "name") not in facts(ledger, "2021-06-01")
    assert facts(ledger, "2022-01-01")["A", "name"] == "Pear"
    ledger.retract(source=ledger.as_of().history("D")[0].citation.source_id, reason="wrong file")
    assert facts(ledger, "2021-06-01")["A", "name"] == "Apple Inc."
    ledger.verify()


def test_a_wrong_flag_can_be_corrected_and_a_text_column_needs_none(memory, saved):
    memory.define("ref", value_type="text")
    memory.import_table(saved("id,ref\nK,03/04/2025\n", "a.csv"), key="id")
    path = saved("id,d\nK,03/04/2025\n")
    memory.import_table(path, key="id", day_first=True)
    memory.import_table(path, key="id", day_first=False, replace=True)
    assert facts(memory) == {("K", "d"): "2025-03-04", ("K", "ref"): "03/04/2025"}
