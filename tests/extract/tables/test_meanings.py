"""What a cell means, where that is not simply what is typed in it."""

import csv
import os
import subprocess
import sys
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.styles.numbers import BUILTIN_FORMATS

import claimledger
from claimledger import InputError
from claimledger.extract.tables.number_formats import as_shown


@pytest.fixture
def saved(tmp_path):
    def save(content):
        if isinstance(content, str):
            (tmp_path / "a.csv").write_text(content, "utf-8")
            return tmp_path / "a.csv"
        content.parent.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def claims(ledger, *fields):
    bodies = (entry.body for entry in ledger.as_of().log(kind="claim", limit=None))
    return {tuple(it.get(field) for field in ("subject", "value", *fields)) for it in bodies}


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1200, "[$£-809]#,##0", "£1200"),
        (1200, BUILTIN_FORMATS[44], "$1200"),
        (500, '[>=1000]"$"#,##0;"£"0', "£500"),
        (2125550142, "[<=9999999]###-####;(###) ###-####", "(212) 555-0142"),
        (1200, "[$¥-411]#,##0", "¥1200"),
        (1200, "[$¥-804]#,##0", "CNY 1200"),
        (1200, "[$$-1009]#,##0.00", "CAD 1200"),
        (1200, "[$$-en-AU]#,##0.00", "AUD 1200"),
        (1200, "[$CHF]\\ #,##0", "CHF 1200"),
        (1200, "#,##0\\ [$kr-41D]", "1200 SEK"),
        (1200, '#,##0.00\\ "zł"', "1200 PLN"),
        (1200.5, "#,##0.00 €;[Red]-#,##0.00 €", "1200.5 €"),
        (-1200, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1200"),
        (0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$0"),
        (1200, "#,##0.00\\ _€", "1200"),
        (1200, "[$-409]#,##0", "1200"),
        (1200000, '"£"0.0,,"m"', "£1200000"),
        (1200000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "1200000"),
        (1.2, '"£"0.0"m"', "£1.2m"),
        (25, "0.0\\%", "25%"),
        (25, '0" %"', "25%"),
        (0.25, "0.00%_)", "25%"),
        (-0.07, "0%;(0%)", "-7%"),
        (0.5, "0%", "50%"),
        (12, '0 "kg"', "12 kg"),
        (12.345, "0.0", "12.345"),
        (1200, "0.00E+00", "1200"),
        (1.5, "# ?/?", "1.5"),
        (42, "00000", "00042"),
        (42, '"INV-"0000', "INV-0042"),
        (12345678, "000\\-00\\-0000", "012-34-5678"),
        (1200, "#\\ ##0", "1200"),
        (42, "@", "42"),
        (0, '"Yes";;"No"', "No"),
        (datetime(1984, 3, 1), "mmm-yy", "1984-03"),
        (datetime(1984, 3, 1), '[$-C0A]mmmm "de" yyyy;@', "1984-03"),
        (datetime(1984, 3, 1), "YYYY", "1984"),
        (datetime(1984, 3, 1), "d-mmm-yy", "1984-03-01"),
        (datetime(1984, 3, 1, 9, 30), "m/d/yy h:mm", "1984-03-01T09:30:00"),
    ],
)
def test_a_cell_means_what_it_shows(value, number_format, text):
    assert as_shown(value, number_format) == text


def test_two_currencies_disagree_and_a_month_is_not_its_first_day(memory, saved):
    rows = [["K", 1200, date(1984, 3, 1)], ["K", 1200, date(1984, 3, 17)]]
    sheet = sheet_of(["name", "limit", "date_of_birth"], *rows)
    for cell, number_format in {"B2": "[$£-809]0", "B3": "[$¥-411]0", "C2": "mmm-yy"}.items():
        sheet[cell].number_format = number_format
    memory.define("limit", cardinality="one")
    memory.import_table(saved(sheet), key="name")
    assert [it.predicate for it in memory.as_of().conflicts()] == ["limit"]


def test_what_is_struck_out_gives_no_claim(memory, saved):
    partly = CellRichText(TextBlock(InlineFont(strike=True), "Ida Lund"), " Omar Lind")
    rows = [["K", "Tamsin Okoro", "x"], ["L", "Bram Teller", "x"], ["M", partly, "x"]]
    sheet = sheet_of(["name", "ceo", "old"], *rows)
    for cell in ("C1", "A2", "B3"):
        sheet[cell].font = Font(strike=True)
    sheet.conditional_formatting.add("B2:B9", FormulaRule(["$C2=1"], font=Font(strike=True)))
    report = memory.import_table(saved(sheet), key="name")
    assert (claims(memory), report.refused) == ({("M", "Omar Lind")}, ())
    assert "may strike out cells in B2:B9" in report.notes[0].text
    assert report.notes[1].text.endswith("struck out: 2 of its cells")


def test_a_merged_cell_applies_to_every_row_that_it_covers(memory, saved):
    sheet = sheet_of(
        ["Directors"],
        ["subject", "predicate", "value", "negated"],
        ["K", "director", "Bram Teller", True],
        [None, None, "Odile Varga"],
        [None, "director", "Ida Lund"],
    )
    for merged in ("A1:D1", "A3:A5", "B3:B4", "D3:D4"):
        sheet.merge_cells(merged)
    assert memory.import_table(saved(sheet)).refused == ()
    assert claims(memory, "negated") == {
        ("K", "Bram Teller", True),
        ("K", "Odile Varga", True),
        ("K", "Ida Lund", None),
    }


def test_a_cell_whose_style_is_missing_is_read_with_a_note(memory, saved, tmp_path):
    with (
        zipfile.ZipFile(saved(sheet_of(["name", "staff"], ["K", 12]))) as whole,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as broken,
    ):
        for name in whole.namelist():
            broken.writestr(name, whole.read(name).replace(b'r="B2"', b'r="B2" s="99"'))
    [note] = memory.import_table(tmp_path / "b.xlsx", key="name").notes
    assert (claims(memory), note.text[:31]) == ({("K", "12")}, "the style of cell B2 is missing")


def test_a_placeholder_is_no_entity(memory, saved):
    cells = [
        "N/A",
        "n/a",
        "NA",
        "NULL",
        "(null)",
        "None",
        "NaN",
        "\\N",
        "-",
        "—",
        "?",
        "Unknown",
        "TBC",
    ]
    rows = "".join(f"K{n},{cell},\n" for n, cell in enumerate(cells))
    content = f"name,parent,country\n{rows}N/A,Tarn Ltd,\nL,Nan,NA\nM,,ZA\n"
    report = memory.import_table(saved(content), key="name")
    assert (claims(memory), report.refused) == ({("L", "Nan"), ("L", "NA"), ("M", "ZA")}, ())
    assert report.notes[0].text.startswith("taken as empty, being placeholders: 'N/A' (2)")


def test_a_placeholder_is_no_identifier_source_or_qualifier(memory, saved):
    content = "subject,predicate,value,subject_id,source,negated,note\n"
    content += "K,p,v,NULL,N/A,NULL,-\nL,p,NULL,,,,\n"
    assert memory.import_table(saved(content)).refused == ()
    [claim] = memory.as_of().history("K")
    assert (claim.subject_id, claim.citation.source, dict(claim.qualifiers)) == (None, "a.csv", {})
    assert claims(memory) == {("K", "v")}


def test_a_source_is_one_voice_however_it_is_cased(memory, saved):
    memory.claim("K", "p", "v", source="Land Registry")
    names = ["Press", "press", "land  registry", "Land-Registry"]
    rows = "".join(f"K,p,v{n},{name}\n" for n, name in enumerate(names))
    report = memory.import_table(saved(f"subject,predicate,value,source\n{rows}"))
    cited = {it.citation.source for it in memory.as_of().history("K")}
    assert cited == {"Press", "Land Registry", "Land-Registry"}
    assert "'Land Registry' and 'Land-Registry' nearly match" in report.notes[-1].text


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Pacific/Auckland"])
def test_the_end_of_time_is_no_end(saved, zone):
    ends = ["9999-12-31 23:59:59.9999999", "9999-12-31T23:59:59Z", "9999-12-31", "12/31/9999"]
    ends += ["31-Dec-9999", "99991231", "infinity"]
    rows = "".join(f"K,p,v{n},23/04/2020,{end}\n" for n, end in enumerate(ends))
    content = f"subject,predicate,value,valid_from,valid_to\n{rows}K,p,w,-infinity,NULL\n"
    with claimledger.open(":memory:", zone=zone) as ledger:
        assert ledger.import_table(saved(content)).refused == ()
        assert [it.valid_to for it in ledger.as_of().history("K")] == [None] * 8


@pytest.mark.parametrize(
    "cell", ["NONE.", "not_available", "N/A (sole trader)", "None listed", "''"]
)
def test_a_placeholder_may_be_spelt_loosely(memory, saved, cell):
    memory.import_table(saved(f"name,parent\nTarn Ltd,{cell}\nWexo Ltd,Nil Co.\n"), key="name")
    assert claims(memory) == {("Wexo Ltd", "Nil Co.")}


@pytest.mark.parametrize("end", ["9999-12-31Z", "294276-12-31 23:59:59", "+999999999-12-31"])
def test_the_last_day_of_postgresql_or_java_is_no_end(memory, saved, end):
    memory.import_table(saved(f"subject,predicate,value,valid_to\nAna Roe,residence,Cork,{end}\n"))
    assert claims(memory, "valid_to") == {("Ana Roe", "Cork", None)}


def test_a_predicate_that_is_nearly_another_is_noted(memory, saved):
    rows = "subject,predicate,value\nAna Roe,Date of birth,1984-03-14\nAna Roe,Shoe size,38\n"
    assert [note.text for note in memory.import_table(saved(rows)).notes] == [
        "predicate 'Date of birth' is not 'date_of_birth'; if that is meant, spell it so"
    ]


def test_a_long_field_is_read(memory, saved):
    limit, long = csv.field_size_limit(), "word word\n" * 16_000 + "end"
    memory.import_table(saved(f'id,note\nK,"{long}"\n'), key="id")
    assert (claims(memory), csv.field_size_limit()) == ({("K", long)}, limit)


@pytest.mark.parametrize(
    "content", ["K,Ghent\nL,Porto\n", "\nK;Ghent\nL;Porto", "Name,City\nK,Ghent\nL,Porto"]
)
def test_a_file_with_no_header_is_given_its_columns(memory, saved, content):
    memory.import_table(saved(content), key="name", columns=["name", "city"])
    assert claims(memory) == {("K", "Ghent"), ("L", "Porto")}


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({}, "if it has no header, name its columns with --columns"),
        ({"columns": ["subject", "predicate", "value", "source"]}, "--columns names 4 columns"),
        ({"columns": ["a", "b", "c"]}, "with subject, predicate and value among them"),
        ({"columns": "a,b,c"}, "must be a list of names"),
    ],
)
def test_columns_are_never_guessed(memory, saved, how, message):
    with pytest.raises(InputError, match=message):
        memory.import_table(saved("K,city,Ghent\n"), **how)


def test_a_listing_is_utf8_whatever_the_locale(saved, tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.import_table(saved("name,city\nZoë Peña,Łódź\n"), key="name")
    command = [sys.executable, "-m", "claimledger", "--db", tmp_path / "a.db", "facts", "--csv"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    listed = subprocess.run(command, env=env, capture_output=True, check=True).stdout.decode()
    assert '"Zoë Peña","","city","Łódź"' in listed
