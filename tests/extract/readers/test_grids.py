"""Tables of HTML and Word: data stays aligned, forms become lines, and layout is paragraphs."""

import pytest

from claimledger import InputError
from support.documents import run, word
from support.files import text_of

LONG = "The yard was inspected in the usual way. " * 12


def table(*rows):
    """A table from rows such as "a|b". A cell may start with its attributes: "colspan=2>a"."""

    def cell(text):
        return f"<td {text}" if text.startswith(("colspan", "rowspan", "style")) else f"<td>{text}"

    return f"<table>{''.join('<tr>' + ''.join(map(cell, it.split('|'))) for it in rows)}</table>"


def lines(*rows):
    return text_of("a.html", table(*rows)).split("\n")


DATA = {
    "two columns, with nothing to mark the header": (
        ["Subsidiary|Jurisdiction", f"Tarn {'Rope ' * 15}Ltd|Wales", "Wexo|Ohio"],
        ["| Subsidiary | Jurisdiction |", f"| Tarn {'Rope ' * 15}Ltd | Wales |", "| Wexo | Ohio |"],
    ),
    "firms with no header": (
        ["Tarn Ltd|Wales", "Wexo, Inc.|Ohio"],
        ["| Tarn Ltd | Wales |", "| Wexo, Inc. | Ohio |"],
    ),
    "headings that end in colons": (
        ["Name:|Jurisdiction:", "Tarn Ltd|Wales"],
        ["| Name: | Jurisdiction: |", "| Tarn Ltd | Wales |"],
    ),
    "spacers, signs and notes": (
        [
            "<b>Holder</b>||colspan=3><b>Paid</b>|colspan=3><b>Stake</b>",
            "Ida Lund<sup>(1)</sup>|&nbsp;|$|(1,200|)|5.1|%|(2)",
            "Omar Lind||colspan=2>300||*||",
        ],
        [
            "| Holder | Paid | Stake |",
            "| Ida Lund [1] | $(1,200) | 5.1% (2) |",
            "| Omar Lind | 300 | * |",
        ],
    ),
    "a header of two rows": (
        ["|colspan=2><b>Shares owned</b>", "<b>Name</b>|<b>Number</b>|<b>%</b>", "Ida Lund|40|2"],
        ["| Name | Shares owned Number | Shares owned % |", "| Ida Lund | 40 | 2 |"],
    ),
    "cells that span rows": (
        ["Company|Name|Role", "rowspan=2>Tarn Ltd|Ida Lund|rowspan=0>Director", "Omar Lind"],
        [
            "| Company | Name | Role |",
            "| Tarn Ltd | Ida Lund | Director |",
            "| Tarn Ltd | Omar Lind | Director |",
        ],
    ),
    "indents, sub-headings and a last row that is short": (
        ["colspan=2>Name|State", "colspan=3><b>Home</b>", "Tarn||Ohio", "|Wexo|Utah", "Orrin||"],
        ["| Name | State |", "| Home | |", "| Tarn | Ohio |", "| Wexo | Utah |", "| Orrin | |"],
    ),
    "lines and bars in a cell": (
        ["<b>Name</b>|<b>Post<br>Held</b>", "A &#124; B<br>1 Quay|Chief Executive<br>Officer"],
        ["| Name | Post Held |", "| A ¦ B, 1 Quay | Chief Executive Officer |"],
    ),
    "numbered rows": (
        ["No.|Name", "1.|Tarn", "2.|Wexo", "3.|Orrin"],
        ["| No. | Name |", "| 1. | Tarn |", "| 2. | Wexo |", "| 3. | Orrin |"],
    ),
    "notes in the last rows": (
        ["Name|State", "Tarn (1)|Ohio", "(1)|Held in trust."],
        ["| Name | State |", "| Tarn (1) | Ohio |", "", "(1) Held in trust."],
    ),
    "a caption in the first row": (
        ["colspan=2>Our firms", "Name|State", "Tarn|Ohio"],
        ["Our firms", "", "| Name | State |", "| Tarn | Ohio |"],
    ),
    "paragraphs between rows": (
        ["Name|Age", "Ida Lund|51", f"colspan=2>{LONG}", "Omar Lind|47"],
        [
            *["| Name | Age |", "| Ida Lund | 51 |", "", LONG.strip(), ""],
            *["| Name | Age |", "| Omar Lind | 47 |"],
        ],
    ),
    "a cover page": (
        [
            "colspan=3>Tarn Ltd",
            "colspan=3>(Exact name of registrant)",
            "Ohio||001-1",
            "(State or other||(Commission",
            "jurisdiction)||File Number)",
            "1 Quay||",
            "Leeds||LS1",
            "(Address)||(Zip Code)",
        ],
        [
            *["Tarn Ltd", "", "(Exact name of registrant)", ""],
            *[
                "| Ohio | 001-1 |",
                "| (State or other jurisdiction) | (Commission File Number) |",
                "",
            ],
            *["| 1 Quay, Leeds | LS1 |", "| (Address) | (Zip Code) |"],
        ],
    ),
}
FORMS = {
    "bare labels": (
        ["Customer|Ana Roe", "Position|Director"],
        "Customer: Ana Roe\nPosition: Director",
    ),
    "labels in bold": (
        ["<b>Customer</b>|<b>Ana Roe</b>", "<b>Employer</b>|Tarn Ltd"],
        "Customer: Ana Roe\nEmployer: Tarn Ltd",
    ),
    "a header that says nothing": (
        ["<b>Field</b>|<b>Value</b>", "Customer|Ana Roe"],
        "Field Value\nCustomer: Ana Roe",
    ),
    "clauses and notes": (
        ["2.1|Rent is due.", "(1)|Held in trust.", "☐|I agree."],
        "2.1 Rent is due.\n\n(1) Held in trust.\n\n☐ I agree.",
    ),
    "two parties' signatures": (
        [
            "colspan=2>TARN LTD|colspan=2>WEXO INC.",
            "By:|/s/ Ida Lund|By:|",
            "Name:|Ida Lund|Name:|Omar Lind",
        ],
        "TARN LTD\nBy: /s/ Ida Lund\nName: Ida Lund\n\nWEXO INC.\nBy:\nName: Omar Lind",
    ),
    "numbered boxes": (
        [
            "6|colspan=3>PLACE OF ORGANIZATION<br><br>Ohio",
            "colspan=2 rowspan=3>NUMBER OF<br>SHARES|7|SOLE VOTING POWER<br>0",
            "rowspan=2>8|SHARED VOTING POWER",
            "1,200",
            "9|colspan=3>TYPE OF PERSON<br>(See Instructions)<br>CO",
        ],
        "6. PLACE OF ORGANIZATION: Ohio\n7. SOLE VOTING POWER: 0\n8. SHARED VOTING POWER: 1,200\n"
        "9. TYPE OF PERSON (See Instructions): CO\n\nNUMBER OF SHARES",
    ),
    "numbered boxes with their values beside them, and a note": (
        [
            "(1)|colspan=2>Name of Reporting Person|Tarn LP",
            "Number of|colspan=3>",
            "Shares|(2)|Sole Voting Power|0",
            "(3)|colspan=2>Amount Owned by Each<br>Reporting Person|1,200",
            "(1)|colspan=3>Held in trust.",
        ],
        "1. Name of Reporting Person: Tarn LP\n2. Sole Voting Power: 0\n"
        "3. Amount Owned by Each Reporting Person: 1,200\n\nNumber of Shares\n\n(1) Held in trust.",
    ),
    "a form that is signed": (
        ["Customer|Ana Roe", "Employer|Tarn Ltd", "By:|Ida Lund"],
        "Customer: Ana Roe\nEmployer: Tarn Ltd\nBy: Ida Lund",
    ),
    "layout": (
        ["Home<br>News|Ana Roe lives in Leeds.", f"|{LONG}"],
        f"Home\nNews\n\nAna Roe lives in Leeds.\n\n{LONG.strip()}",
    ),
}


@pytest.mark.parametrize(("rows", "expected"), DATA.values(), ids=DATA)
def test_data_stays_aligned(rows, expected):
    assert lines(*rows) == expected


@pytest.mark.parametrize(("rows", "text"), FORMS.values(), ids=FORMS)
def test_what_is_no_data_becomes_lines(rows, text):
    assert "\n".join(lines(*rows)) == text


def test_a_table_stands_apart_below_its_caption_with_its_footer_last():
    markup = "A<table><caption>Staff<tfoot><tr><td>All<td>9<thead><tr><td>Yard<td>Hands<tbody>"
    text = text_of("a.html", f"{markup}<tr><td>East<td>9</table>B")
    assert text == "A\n\nStaff\n\n| Yard | Hands |\n| East | 9 |\n| All | 9 |\n\nB"


def test_rows_that_are_each_a_table_make_one():
    markup = "".join(
        f"<div>{table(row)}</div> " for row in ["Name|State", "Tarn|Ohio", "Wexo|Utah"]
    )
    assert text_of("a.html", markup) == "| Name | State |\n| Tarn | Ohio |\n| Wexo | Utah |"


def test_spans_that_would_make_too_much_text_are_refused():
    with pytest.raises(InputError, match="past the limit"):
        lines("|".join([f"rowspan=0>{'a' * 400}"] * 300), *["b"] * 300)


@pytest.mark.parametrize(
    ("table", "row"),
    [("role=table", "role=row"), ("style='display:table'", "style='display:table-row'")],
)
def test_a_table_that_only_roles_or_styles_make(table, row):
    rows = [f"<div {row}><i>{a}</i> <i>{b}</i></div>" for a, b in [("Name", "State"), ("A", "B")]]
    assert text_of("a.html", f"<div {table}>{''.join(rows)}") == "| Name | State |\n| A | B |"


def test_a_typed_table_keeps_its_spaces():
    typed = "Name        State\n  Tarn Ltd  Ohio\nWexo Inc.   Utah"
    assert text_of("a.html", f"<pre>{typed}</pre><p>A   B") == f"{typed}\n\nA B"


def test_words_that_a_style_sets_apart_are_not_glued():
    markup = "<p>(a)<span style='padding-left:9pt'>Rent</span><b style='display:block'>Due</b>"
    assert text_of("a.html", markup) == "(a) Rent\nDue"


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (["Name|State", "Tarn Ltd||Ohio"], "| Name | State |\n| Tarn Ltd | Ohio |"),
        (["TARN|WEXO", "By: Ida|By: Tor"], "TARN\nBy: Ida\n\nWEXO\nBy: Tor"),
        (["1.|Rent is due.", "2.|So is tax."], "1. Rent is due.\n\n2. So is tax."),
        (["Rent is|due.", "|So is tax."], "Rent is due.\n\nSo is tax."),
    ],
)
def test_words_tabs_make_columns_where_several_lines_have_them(rows, text):
    body = "".join(f"<p>{'<r><tab/></r>'.join(map(run, row.split('|')))}</p>" for row in rows)
    assert text_of("a.docx", word(body)) == text


def test_words_merged_cells():
    def row(*cells, before=""):
        own = "".join(f"<tc><tcPr>{how}</tcPr><p>{run(text)}</p></tc>" for text, how in cells)
        return f"<tr><trPr>{before}</trPr>{own}</tr>"

    wide = '<gridSpan val="2"/>'
    rows = [
        row(("Company", ""), ("Name", wide), ("Role", "")),
        row(("Tarn Ltd", '<vMerge val="restart"/>'), ("Ida Lund", wide), ("Chair", "")),
        row(("", "<vMerge/>"), ("Omar Lind", ""), ("", ""), ("Clerk", "")),
        row(("Ana Roe", wide), ("Cook", ""), before='<gridBefore val="1"/>'),
    ]
    assert text_of("a.docx", word(f"<tbl>{''.join(rows)}</tbl>")).split("\n") == [
        "| Company | Name | Role |",
        "| Tarn Ltd | Ida Lund | Chair |",
        "| Tarn Ltd | Omar Lind | Clerk |",
        "| | Ana Roe | Cook |",
    ]


def test_an_html_table_in_markdown_is_stored_as_rows_unless_it_is_code():
    table = (
        "<table>\n<tr><th>Company</th><th>Holder</th></tr>\n\n"
        '<tr><td rowspan="2">Tarn Ltd</td><td>Ida Lund</td></tr>\n'
        "<tr><td>Omar Lind</td></tr>\n</table>"
    )
    rows = "| Company | Holder |\n| Tarn Ltd | Ida Lund |\n| Tarn Ltd | Omar Lind |"
    code = f"```html\n{table}\n```\n"
    assert text_of("a.md", f"# Holders\n\n{table}\n{code}") == f"# Holders\n\n{rows}\n\n{code}"
