"""A PDF's tables, columns and paragraphs, from the places of its words."""

import pytest

from support.documents import at, pdf
from support.files import read, sample, text_of

PROSE = [
    "The yard was let in the spring to a firm that had traded for many years in the north, and",
    "it is agreed by both of the two sides to this action that Odile Varga was born there in",
    "March 1984 and that she has never at any time been a director of the firm that it let.",
]


def rows(*given, top=700, step=16, lefts=(72, 250, 400)):
    """Rows such as "a|b", drawn cell by cell. "/" breaks a cell's line, and "*" is bold."""
    drawn = ""
    for row in given:
        cells = [cell.split("/") for cell in row.removeprefix("*").split("|")]
        for left, lines in zip(lefts, cells, strict=False):
            for index, line in enumerate(filter(None, lines)):
                drawn += at(left, top - 11 * index, line, "B" if row[0] == "*" else "F")
        top -= step + 11 * (max(map(len, cells)) - 1)
    return drawn


def lines(content):
    return text_of("a.pdf", pdf(content)).split("\n")


@pytest.mark.parametrize("name", ["tables.pdf", "tables.docx", "tables.html"])
def test_one_document_gives_the_same_tables_in_each_format(name):
    text = text_of(name, sample(name))
    for part in [
        "| Name | Age | Position |\n| Ida Lund | 51 | "
        "Chief Executive Officer, President and Chair of the Board of Directors |\n"
        "| Other officers | | |\n| Omar Lind [1] | 47 | General Counsel |\n\n",
        "| Company | Name | Role |\n| Tarn Ltd | Ida Lund | Director |\n"
        "| Tarn Ltd | Ana Roe | Secretary |\n| Wexo Inc. | Tor Aasen | Director |\n\n",
        "1. NAMES OF REPORTING PERSONS: Tarn Capital LP\n2. SOLE VOTING POWER: 0\n"
        "3. SHARED VOTING POWER: 1,200\n4. PERCENT OF CLASS: 12.5%\n\n",
        "TARN LTD\nBy: /s/ Ida Lund\nTitle: Chair\n\n"
        "WEXO INC.\nBy: /s/ Tor Aasen\nTitle: President",
        "يعمل محمد السلام في شركة النور (Tarn Ltd) منذ عام 2019.",
        "דוד כהן גר בתל אביב.",
        "The client محمد بن علي lives in Leeds.",
    ]:
        assert part in text


def test_cells_that_wrap_are_whole():
    drawn = rows("*Name of/Subsidiary|State", "Tarn Rope and/Cable Ltd|Ohio", "Wexo Inc.|Utah")
    assert lines(drawn) == [
        "| Name of Subsidiary | State |",
        "| Tarn Rope and Cable Ltd | Ohio |",
        "| Wexo Inc. | Utah |",
    ]


def test_a_table_that_is_drawn_line_by_line_has_its_wrapped_cells_mended():
    drawn = rows("Name|State", "Tarn Holdings|Ohio", "Limited", "Wexo Inc.|Utah", step=12)
    assert lines(drawn) == [
        "| Name | State |",
        "| Tarn Holdings Limited | Ohio |",
        "| Wexo Inc. | Utah |",
    ]


def test_a_cover_page_keeps_each_value_above_its_label():
    drawn = rows("*Ohio|001-1", "(State or other/jurisdiction)|(Commission/File Number)", step=12)
    assert lines(drawn) == [
        "| Ohio | 001-1 |",
        "| (State or other jurisdiction) | (Commission File Number) |",
    ]


@pytest.mark.parametrize("header", [["*Name|State|Stake"], []], ids=["repeated", "once"])
def test_a_table_runs_over_pages_and_each_row_keeps_its_page(header):
    pages = [
        rows("*Name|State|Stake", "Tarn Ltd|Ohio|5%", top=120) + at(300, 30, "1"),
        rows(*header, "Wexo Inc.||6%") + at(300, 30, "2"),
        rows(*header, "Orrin LLC|Utah|7%") + at(72, 600, "That is all."),
    ]
    source = read("a.pdf", pdf(pages))[0]["a.pdf"]
    assert source["text"] == (
        "| Name | State | Stake |\n| Tarn Ltd | Ohio | 5% |\n| Wexo Inc. | | 6% |\n"
        "| Orrin LLC | Utah | 7% |\n\nThat is all."
    )
    assert [source["text"][start:][:6] for start in source["pages"]] == [
        "| Name",
        "| Wexo",
        "| Orri",
    ]


def test_numbered_boxes_need_no_rules():
    drawn = rows("1.|Name of Reporting Person", "|Tarn LP", "2.|Sole Voting Power", "|0", step=20)
    assert lines(drawn) == ["1. Name of Reporting Person: Tarn LP", "2. Sole Voting Power: 0"]


def test_a_note_below_a_table_is_no_row_of_it():
    drawn = rows("*Name|State", "Tarn Ltd|Ohio") + rows("(1)|In trust.", top=668, lefts=(72, 110))
    assert lines(drawn) == ["| Name | State |", "| Tarn Ltd | Ohio |", "", "(1) In trust."]


def test_a_pale_title_is_no_watermark():
    drawn = f"0.7 g {at(72, 740, 'Report', size=30)} 0 g {rows('/'.join(PROSE))}"
    assert lines(drawn) == ["Report", "", " ".join(PROSE)]


def test_a_new_header_starts_a_new_table():
    drawn = rows(
        "*Name|State", "Tarn Ltd|Ohio", "Our officers", "*Name|Age|Role", "Ida Lund|51|Chair"
    )
    assert "\n".join(lines(drawn)).endswith(
        "Our officers\n\n| Name | Age | Role |\n| Ida Lund | 51 | Chair |"
    )


def test_two_columns_of_prose_are_no_table():
    left = [
        "The yard was let in the spring to",
        "a firm that had traded for years",
        "in the north, and it is agreed that",
    ]
    right = ["Ana Roe has lived in Leeds since", "the day on which she left the sea."]
    drawn = rows("/".join(left) + "|" + "/".join(right))
    assert lines(drawn) == [" ".join(left + right)]


def test_a_clause_with_a_hanging_number_is_prose():
    drawn = rows(f"2.1|{'/'.join(PROSE)}", "(a)|The rent is due.", lefts=(72, 110), step=24)
    assert lines(drawn) == [f"2.1 {' '.join(PROSE)}", "", "(a) The rent is due."]


def test_a_number_in_brackets_at_the_start_of_a_line_does_not_cut_a_sentence():
    first = "The tenant shall pay the rent of the yard and of all the sheds in it within sixty"
    assert lines(rows(f"{first}/(60) days of the demand.")) == [f"{first} (60) days of the demand."]


def test_names_of_like_length_are_not_glued():
    names = [
        "Tarn Rope Holdings Limited",
        "Wexo Cable Holdings Limited",
        "Orrin Glass Holdings Limited",
    ]
    assert lines(rows("/".join(names))) == names


@pytest.mark.parametrize(
    "numbers",
    [
        [(56, 0, 1), (56, 1, 2), (56, 2, 3)],
        [(20, 0, 9), (20, 1, 10), (20, 2, 11)],
        [(540, 0, 1), (540, 1, 2), (540, 2, 3)],
    ],
    ids=["close", "far", "on the right"],
)
@pytest.mark.parametrize("is_apart", [False, True], ids=["with its line", "all first"])
def test_a_margins_line_numbers_are_left_out(numbers, is_apart):
    counted = [at(left, 700 - 22 * line, str(number)) for left, line, number in numbers]
    text = [at(72, 700 - 22 * index, line) for index, line in enumerate(PROSE)]
    drawn = counted + text if is_apart else map(str.__add__, counted, text)
    assert lines("".join(drawn)) == [" ".join(PROSE)]


def test_every_fifth_line_may_be_numbered():
    text = [at(72, 700 - 12 * index, PROSE[index % 3]) for index in range(12)]
    text[4], text[9] = at(50, 652, "5") + text[4], at(46, 592, "10") + text[9]
    assert " ".join(lines("".join(text))) == " ".join(PROSE * 4)


def test_a_transcripts_short_lines_lose_their_numbers():
    said = ["Q. When was she born?", "A. In", "March 1984.", "Q. Thank you."] * 6
    numbered = (f"{number}|{line}" for number, line in enumerate(said, 1))
    assert " ".join(filter(None, lines(rows(*numbered, step=24, lefts=(50, 90))))) == " ".join(said)


def test_the_numbers_of_a_tables_rows_are_kept():
    drawn = rows("*No.|Name", "1|Supply of rope to the yard", "2|Repair of the old shed", "3|Rent")
    assert lines(drawn)[1:3] == [
        "| 1 | Supply of rope to the yard |",
        "| 2 | Repair of the old shed |",
    ]


@pytest.mark.parametrize(
    "mark",
    [
        "BT /F 60 Tf 0.7 0.7 -0.7 0.7 150 600 Tm (DRAFT) Tj ET ",
        "BT /F 9 Tf 0 1 -1 0 30 660 Tm (DRAFT) Tj ET ",
        f"0.8 g {at(150, 670, 'DRAFT', size=60)} 0 g ",
    ],
    ids=["slanted", "up the margin", "level"],
)
def test_a_watermark_is_stored_once_and_in_no_sentence(mark):
    first = at(72, 700, PROSE[0]) + mark + at(72, 688, PROSE[1])
    assert lines([first, mark + at(72, 700, PROSE[2])]) == ["DRAFT", "", " ".join(PROSE)]


def test_a_narrow_page_that_is_drawn_letter_by_letter():
    assert "| Alder Tankers, Inc. | Texas |" in text_of("a.pdf", sample("letters.pdf"))


def test_letters_that_are_set_wide_apart_make_words():
    letters = " -250 ".join(f"({it})" for it in "Tarn Dairy Ltd")
    spaced = f"BT /F 10 Tf 72 700 Td [{letters}] TJ ET"
    assert lines(spaced) == ["Tarn Dairy Ltd"]


def test_an_inner_lists_first_item_is_no_part_of_the_item_above():
    outer = at(72, 700, "1.") + at(90, 700, "Tarn Dairy Ltd and its own firms")
    inner = at(108, 688, "(a)") + at(130, 688, "Wexo Ports Inc.")
    assert lines(outer + inner) == ["1. Tarn Dairy Ltd and its own firms", "(a) Wexo Ports Inc."]


def test_a_line_just_below_a_table_is_no_part_of_its_last_row():
    table = rows("*Class|Symbol|Exchange", "Common Stock|TARN|Nasdaq", lefts=(130, 250, 400))
    found = lines(table + at(72, 672, "Emerging growth company"))
    assert found[1:] == ["| Common Stock | TARN | Nasdaq |", "", "Emerging growth company"]


def test_a_title_that_wraps_in_a_narrow_cell_gains_no_comma():
    table = rows("*Name|Age|Position", "Ida Lund|51|Executive Vice/President, Chief/Legal Officer")
    assert lines(table)[1] == "| Ida Lund | 51 | Executive Vice President, Chief Legal Officer |"


def test_a_title_that_wraps_where_another_in_its_column_does():
    table = rows(
        "*Name|Age|Position",
        "Ida Lund|51|Chair of the Board and/President",
        "Lev Orm|60|Lead Independent/Director",
    )
    assert lines(table)[2] == "| Lev Orm | 60 | Lead Independent Director |"


def test_a_tall_cell_beside_cells_that_are_centred_on_it():
    drawn = rows("*Name|Jurisdiction")
    drawn += at(72, 689, "Tarn Dairy Farms") + at(72, 678, "Trading Ltd") + at(250, 683.5, "Wales")
    for step, words in enumerate(["Wexo Harbour", "Development Works", "North Ltd"]):
        drawn += at(72, 667 - 11 * step, words)
    last = lines(drawn + at(250, 656, "Texas"))[-1]
    assert last.replace(",", "") == "| Wexo Harbour Development Works North Ltd | Texas |"


@pytest.mark.parametrize(
    ("cut", "rest", "whole"),
    [
        ("Tarn GmbH & Co.|Germany|80%", "KG", "Tarn GmbH & Co. KG | Germany"),
        (
            "Tarn Harbour|England and|80%",
            "Works Ltd|Wales",
            "Tarn Harbour Works Ltd | England and Wales",
        ),
    ],
)
def test_a_row_that_a_page_break_cuts_is_made_whole(cut, rest, whole):
    first = rows("*Name|Jurisdiction|Owned", "Wexo Inc.|Texas|100%", cut)
    assert lines([first, rows(rest, "Kelp Ltd|Jersey|60%")])[2:] == [
        f"| {whole} | 80% |",
        "| Kelp Ltd | Jersey | 60% |",
    ]


def test_a_box_that_ends_a_page_does_not_govern_the_next():
    asked = "Say here if the firm has chosen not to use the longer period that the rules allow it. "
    last = at(72, 100, asked) + "440 99 9 9 re S"
    assert lines([last, at(72, 700, PROSE[0])]) == [f"{asked}☐", "", PROSE[0]]


def test_people_listed_in_one_cell_are_not_run_together():
    table = rows("*Firm|Contacts", "Tarn Ltd|Ida K. Lund, Managing Director/Lev Orm, CFO")
    assert lines(table)[1] == "| Tarn Ltd | Ida K. Lund, Managing Director, Lev Orm, CFO |"
