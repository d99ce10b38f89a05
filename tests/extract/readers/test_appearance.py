"""What a document shows is what is stored: ticks, strikes, typed-on text, and nothing unseen."""

import pytest

from claimledger import InputError
from claimledger.extract import readers
from claimledger.extract.readers.records import Original, Record, Remark
from support.documents import at, pdf, run, word
from support.files import homes, text_of

OLD, NEW = "Ana Roe lives in Riga.", "Ana Roe lives in Cork."
SEEN = at(72, 600, NEW)
FORM = "/AcroForm<</Fields[]>>"
UNSEEN_NOTE = "left out: text that cannot be seen"


def stored(name, content):
    data = content.encode() if isinstance(content, str) else content
    pieces = list(readers.read(Original(data, name, name), readers.format_of(name, data)))
    [text] = [piece.text for piece in pieces if isinstance(piece, Record)]
    return text, [piece.text for piece in pieces if isinstance(piece, Remark)]


def field(data, result=""):
    def mark(kind, inner=""):
        return f'<r><fldChar fldCharType="{kind}">{inner}</fldChar></r>'

    return mark("begin", f"<ffData>{data}</ffData>") + mark("separate") + result + mark("end")


@pytest.mark.parametrize(
    "unseen",
    [
        at(72, 600, OLD) + "1 g 70 596 200 14 re f 0 g ",
        at(72, 700, OLD) + "70 696 200 14 re f ",
        "70 696 200 14 re f " + at(72, 700, OLD),
        at(72, 700, OLD) + "q 200 0 0 14 70 696 cm /I Do Q ",
        f"1 g {at(72, 700, OLD)} 0 g ",
        at(700, 700, OLD),
        at(72, -50, OLD),
        f"q 0 0 9 9 re W n {at(72, 700, OLD)} Q ",
        f"q 3 Tr {at(72, 700, OLD)} Q ",
        at(72, 700, OLD, size=0.5),
        f"/OC /L BDC {at(72, 700, OLD)} EMC ",
    ],
    ids="replaced blacked-out black-on-black pasted-over white right below clipped unpainted tiny "
    "layer".split(),
)
def test_text_that_a_pdf_does_not_show_is_left_out_with_a_note(unseen):
    layers = "/OCProperties<</OCGs[4 0 R]/D<</OFF[4 0 R]>>>>"
    content = pdf(unseen + SEEN, catalogue=layers)
    assert stored("a.pdf", content) == (NEW, [f"{UNSEEN_NOTE}, on p. 1"])


@pytest.mark.parametrize(
    "drawn",
    [
        f"70 596 200 14 re f 1 g {SEEN}",
        f"q 200 0 0 14 70 596 cm /I Do Q 1 g {SEEN}",
        f"{SEEN} 60 590 200 30 re S",
        f"q 600 0 0 800 0 0 cm /I Do Q 3 Tr {SEEN}",
        f"{SEEN} q 600 0 0 800 0 0 cm /I Do Q",
        f"0.7 g {SEEN}",
    ],
    ids=["white on black", "white on a picture", "framed", "OCR above", "OCR below", "grey"],
)
def test_text_that_a_pdf_shows_or_scans_is_kept(drawn):
    assert stored("a.pdf", pdf(drawn)) == (NEW, [])


@pytest.mark.parametrize("under", ["", "q 600 0 0 800 0 0 cm /I Do Q 3 Tr "], ids=["text", "scan"])
def test_a_blacked_out_word_leaves_a_gap(under):
    drawn = under + at(72, 600, "Ana Roe never lives in Cork.") + "112 596 27 14 re f"
    assert text_of("a.pdf", pdf(drawn)) == "Ana Roe […] lives in Cork."


def test_a_word_that_is_painted_over_gives_way_to_the_one_typed_on_it():
    drawn = at(72, 600, "Ana Roe lives in Riga now.") + at(72, 500, "Signed.")
    drawn += f"1 g 146 596 23 14 re f 0 g {at(147, 600, 'Cork')}"
    assert text_of("a.pdf", pdf(drawn)) == "Ana Roe lives in Cork now.\n\nSigned."


@pytest.mark.parametrize(
    ("page", "turn"),
    [
        ("/CropBox[50 200 550 780]", ""),
        ("/Rotate 90", "0 1 -1 0 750 0 cm "),
        ("/Rotate 180", ""),
    ],
)
def test_what_is_covered_is_found_on_a_cropped_or_turned_page(page, turn):
    drawn = turn + at(72, 700, "Ana Roe never lives in Cork.") + "112 696 27 14 re f"
    content = pdf(drawn).replace(b"/MediaBox", f"{page}/MediaBox".encode())
    assert text_of("a.pdf", content) == "Ana Roe […] lives in Cork."


def test_an_annotation_can_cover_text():
    square = "<</Subtype/Square/F 4/Rect[66 692 270 714]/IC[0 0 0]>>"
    assert text_of("a.pdf", pdf(at(72, 700, OLD) + SEEN, annotations=square)) == NEW


def test_a_pdf_that_shows_nothing_is_refused():
    with pytest.raises(InputError, match="no text that can be seen"):
        text_of("a.pdf", pdf(f"1 g {SEEN}"))


@pytest.mark.parametrize(
    ("drawn", "annotation"),
    [
        ("", "/StrikeOut/Rect[72 697 180 710]/QuadPoints[72 710 180 710 72 697 180 697]"),
        ("", "/StrikeOut/Rect[72 697 180 710]"),
        ("", "/Line/Rect[70 700 182 706]/L[72 703 180 704]"),
        ("", "/Ink/Rect[70 700 182 706]/InkList[[72 703 120 705 180 702]]"),
        ("72 703 m 180 703 l S", ""),
        ("72 702 108 0.5 re 72 704 108 0.5 re 72 100 108 0.5 re f", ""),
        ("72 703 m 180 703 l 72 100 m 180 100 l S", ""),
    ],
    ids=["mark", "bare mark", "line", "pen", "drawn", "double", "one of several"],
)
def test_words_struck_in_a_pdf(memory, drawn, annotation):
    content = pdf(
        at(72, 700, OLD) + SEEN + drawn, annotations=annotation and f"<</Subtype{annotation}>>"
    )
    assert text_of("a.pdf", content) == f"~~{OLD}~~\n\n{NEW}"
    memory.ingest_bytes(content, "a.pdf")
    assert homes(memory) == {("Ana Roe", "Cork")}


WAVE = "70 703 m 110 706 150 700 190 703 c S"
DOTS = " ".join(f"{left} 703 1.5 1 re f" for left in range(71, 190, 3))


@pytest.mark.parametrize(
    ("drawn", "annotation"),
    [
        ("70 701 m 190 706 l S", ""),
        ("70 697 m 190 710 l S 70 710 m 190 697 l S", ""),
        (WAVE, ""),
        (DOTS, ""),
        ("0.7 g 70 701 120 4 re f 0 g", ""),
        (at(72, 700, "-" * 33), ""),
        (at(72, 700, "X" * 16), ""),
        ("", "<</Subtype/Line/Rect[70 690 190 715]/L[70 697 190 710]>>"),
    ],
    ids="slant cross wave dots band dashes crosses pen".split(),
)
def test_words_struck_in_a_pdf_by_no_plain_line(drawn, annotation):
    content = pdf(f"{at(72, 700, OLD)} {drawn} {SEEN}", annotations=annotation)
    assert stored("a.pdf", content)[0] == f"~~{OLD}~~\n\n{NEW}"


def test_a_slant_across_a_paragraph_strikes_all_of_it():
    lines = "".join(at(72, 700 - 12 * number, OLD) for number in range(4))
    text, _ = stored("a.pdf", pdf(f"{lines} 85 662 m 160 710 l S {SEEN}"))
    assert text.replace(f"~~{OLD}~~", "").strip() == NEW


@pytest.mark.parametrize(
    "drawn",
    [
        f"70 597 m 190 610 l S {SEEN}",
        f"0.9 g 70 600 120 4 re f 0 g {SEEN}",
        f"{SEEN} 70 500 m 300 700 l S",
        f"{SEEN} 70 598 m 110 600 150 596 190 598 c S",
    ],
    ids="under-the-words highlight passing wavy-underline".split(),
)
def test_other_marks_strike_nothing(drawn):
    assert stored("a.pdf", pdf(drawn))[0] == NEW


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (
            "55 599 m 65 599 l S 65 599 m 65 609 l S 65 609 m 55 609 l S 55 609 m 55 599 l S",
            f"☐ {NEW}",
        ),
        ("500 599 10 10 re S", f"{NEW} ☐"),
    ],
)
def test_a_box_of_four_lines_and_one_at_the_far_margin(drawn, text):
    assert stored("a.pdf", pdf(f"{SEEN} {drawn}"))[0] == text


@pytest.mark.parametrize("kind", ["Stamp", "FreeText"])
def test_text_that_an_annotation_only_draws_is_stored(kind):
    drawn = at(2, 4, "Tarn Ltd")
    look = (
        "5 0 obj<</Subtype/Form/BBox[0 0 100 16]/Resources<</Font<</F<</Type/Font/Subtype/Type1"
        f"/BaseFont/Helvetica>>>>>>/Length {len(drawn)}>>stream\n{drawn}\nendstream endobj\ntrailer"
    )
    mark = f"<</Subtype/{kind}/Rect[130 696 230 712]/AP<</N 5 0 R>>>>"
    content = pdf(at(72, 700, "Employer:"), annotations=mark).replace(b"trailer", look.encode())
    assert stored("a.pdf", content)[0] == "Employer: Tarn Ltd"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<ul><li data-checked="false">{}', "- ☐ {}"),
        ('<ol><li data-list="checked">{}', "- ☒ {}"),
        ('<ul><li data-checked="true"><input type=checkbox checked>{}', "- ☒ {}"),
        ('<ul><li><div class="checkbox checkbox-off"></div>{}', "- ☐ {}"),
        ('<link rel=stylesheet href=a.css><p class="mt-2 line-through">{}', "~~{}~~"),
    ],
)
def test_an_editors_checklist_and_a_class_that_names_its_strike(markup, text):
    assert stored("a.html", markup.format(NEW))[0] == text.format(NEW)


def test_an_underline_strikes_nothing():
    assert text_of("a.pdf", pdf(SEEN + "72 598.5 m 180 598.5 l S")) == NEW


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("Employer:", "Employer: Tarn Ltd"),
        ("Employer: ______________", "Employer: Tarn Ltd"),
        ("I work for ______________ in Cork.", "I work for Tarn Ltd in Cork."),
        ("Form 7", "Form 7\n\nTarn Ltd"),
    ],
)
def test_text_typed_onto_a_pdf_is_stored_where_it_stands(printed, text):
    typed = "<</Subtype/FreeText/Rect[130 696 190 712]/DA(/F 10 Tf)/Contents(Tarn Ltd)>>"
    assert stored("a.pdf", pdf(at(72, 700, printed), annotations=typed)) == (text, [])


def test_a_flattened_forms_values_join_their_labels():
    labels = at(72, 700, "Name:") + at(72, 688, "Employer:")
    values = at(150, 700, "Ana Roe") + at(150, 688, "Tarn Ltd")
    assert text_of("a.pdf", pdf(labels + values)) == "Name: Ana Roe\nEmployer: Tarn Ltd"


def test_a_pdfs_comments_are_counted_and_hidden_ones_are_not():
    notes = (
        "<</Subtype/Text/Rect[9 9 20 20]/Contents(Sure?)>><</Subtype/FreeText/F 2/Contents(No)>>"
    )
    assert stored("a.pdf", pdf(SEEN, annotations=notes)) == (NEW, ["left out: 1 comment"])


@pytest.mark.parametrize(
    ("drawn", "annotation", "box"),
    [
        ("", "/Widget/FT/Btn/T(a)/V/Off/AS/Off", "☐"),
        ("", "/Widget/FT/Btn/T(a)/V/Yes/AS/Yes", "☒"),
        ("58 599 9 9 re S", "/Widget/FT/Btn/T(a)/V/Yes/AS/Yes", "☒"),
        ("58 599 9 9 re S", "", "☐"),
        ("58 599 9 9 re S 59 600 m 66 607 l S", "", "☒"),
        ("58 599 9 9 re S" + " " + at(59, 600, "X"), "", "☒"),
        ("58 599 9 9 re S", "/FreeText/Contents(x)", "☒"),
        (at(58, 600, "o", "Z"), "", "☐"),
    ],
)
def test_boxes_in_a_pdf(drawn, annotation, box):
    added = annotation and f"<</Subtype{annotation}/Rect[58 599 67 608]>>"
    assert text_of("a.pdf", pdf(SEEN + drawn, annotations=added, catalogue=FORM)) == f"{box} {NEW}"


@pytest.mark.parametrize(
    "struck",
    [
        "<strike>X</strike>",
        "<p style='TEXT-DECORATION: underline LINE-THROUGH'>X",
        "<style>.a{text-decoration:line-through}</style><p class='b a'><b>X</b>",
        "<style>#a{text-decoration-line:line-through!important}</style><p id=a>X",
        "<style>span.a{text-decoration:line-through}</style><span class=a>X</span>",
        "<style>div > [data-old]{text-decoration:line-through}</style><div><p data-old>X</div>",
        "<style>@media screen{i{text-decoration:line-through}}</style><i>X</i>",
        "<table><tr style='text-decoration:line-through'><td>X</table>",
        "<blockquote style='text-decoration:line-through'>X</blockquote>",
    ],
)
def test_words_struck_in_html(struck):
    assert text_of("a.html", struck).removeprefix("> ") == "~~X~~"


def test_a_strike_that_a_later_rule_takes_back():
    sheet = "<style>.a{text-decoration:line-through} p.a{text-decoration:none}</style>"
    assert text_of("a.html", f"{sheet}<p class=a>X</p><i class=a>Y</i>") == "X\n\n~~Y~~"


@pytest.mark.parametrize(
    ("markup", "box"),
    [
        ("<input type=radio>", "☐"),
        ("<input type=checkbox style='display:none'>", "☐"),
        ("<button role=checkbox aria-checked=true></button>", "☒"),
        ("<font face=Wingdings>o</font>", "☐"),
        ("<style>i{font-family:'Wingdings 2'}</style><i>T</i>", "☒"),
        ("<span style='font:10pt Wingdings'>&#254;</span>", "☒"),
        ("<img src=a.gif alt='Unchecked box'>", "☐"),
        ("<i class='fa fa-square-o'></i>", "☐"),
        ("&#9745;", "☒"),
    ],
)
def test_boxes_in_html(markup, box):
    assert text_of("a.html", f"<p>{markup}I agree.") == f"{box} I agree."


def test_a_box_in_the_cell_after_its_words_is_put_before_them():
    assert text_of("a.html", f"<table><tr><td>{OLD}<td><input type=checkbox>") == f"☐ {OLD}"


@pytest.mark.parametrize(
    "style",
    [
        "color:#FFF",
        "color:rgb(254,254,254)",
        "color:transparent",
        "background:black",
        "font-size:0",
        "opacity:0",
        "position:absolute;left:-9999px",
        "max-height:0;overflow:hidden",
    ],
)
def test_text_that_a_page_makes_invisible(style):
    markup = f"<p style='{style}'>{OLD}<p>Ana Roe <b style='{style}'>never</b> sails."
    assert stored("a.html", markup) == ("Ana Roe […] sails.", [UNSEEN_NOTE])


@pytest.mark.parametrize(
    "opening",
    [
        "<table bgcolor=teal><tr><td style='color:white'>",
        "<style>body .a{background:#003}</style><div class=a><p style='color:white'>",
        "<link rel=stylesheet href=a.css><p class=dark style='color:white'>",
        "<div style='background:url(a.png)'><p style='color:white'>",
        "<div style='font-size:0'><p style='font-size:12px'>",
        "<script></script><p style='opacity:0'>",
    ],
)
def test_text_that_may_be_seen_on_a_page_is_kept(opening):
    assert stored("a.html", opening + NEW) == (NEW, [])


def test_the_hidden_words_of_a_pictured_slide_count_as_its_text():
    words = f"{NEW} " * 6
    markup = f"<div><img src=a.jpg><div><font style='font-size:1pt;color:white'>{words}</font>"
    assert text_of("a.html", markup) == words.strip()


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("5<sup>1</sup>/<sub>4</sub>%", "5 1/4%"),
        ("<math><mn>5</mn><mfrac><mn>1</mn><mn>4</mn></mfrac></math>%", "5 1/4%"),
        ("<math><msup><mn>10</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup>", "10^(n+1)"),
        ("$50<span style='vertical-align:super'>1,2</span>", "$50 [1] [2]"),
        ("$50<font style='position:relative;top:-4pt;font-size:6pt'>(1)</font>", "$50 [1]"),
    ],
)
def test_digits_above_the_line_in_html(markup, text):
    assert text_of("a.html", markup) == text


CHOICES = '<listEntry val="Riga"/><listEntry val="Cork"/>'
QUARTER = f"<f><fPr/><num>{run('1')}</num><den>{run('4')}</den></f>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (field('<checkBox><default val="0"/></checkBox>') + run("A"), "☐ A"),
        (field('<checkBox><default val="0"/><checked/></checkBox>') + run("A"), "☒ A"),
        (field('<checkBox><default val="1"/><checked val="0"/></checkBox>') + run("A"), "☐ A"),
        (field(f'<ddList><result val="1"/>{CHOICES}</ddList>', run("Cork")) + run("."), "Cork."),
        (field(f"<ddList>{CHOICES}</ddList>"), "Riga"),
        (field("<textInput/>", run("Cork")), "Cork"),
        ('<r><sym font="Wingdings" char="F0A8"/></r>' + run(" A"), "☐ A"),
        ('<r><sym font="Wingdings 2" char="F052"/></r>' + run(" A"), "☒ A"),
        (run("o", '<rFonts ascii="Wingdings"/>') + run(" A"), "☐ A"),
        (f"<sdt><sdtPr><checkbox/></sdtPr><sdtContent>{run('○')}</sdtContent></sdt>", "☐"),
        ('<pPr><numPr><numId val="7"/></numPr></pPr>' + run("A"), "- ☐ A"),
        (run("A", "<dstrike/>"), "~~A~~"),
        (f"{run('5')}<oMath>{QUARTER}</oMath>{run('%')}", "5 1/4%"),
        (f"<oMath><sSup><e>{run('10')}</e><sup>{run('6')}</sup></sSup></oMath>", "10^6"),
        (f"<oMath><rad><deg/><e>{run('a+b')}</e></rad></oMath>", "√(a+b)"),
        (f"<oMath>{run('2')}<d><e>{QUARTER}</e></d></oMath>", "2(1/4)"),
        (
            f"<oMath><nary><sub>{run('1')}</sub><sup>{run('9')}</sup><e>{run('x')}</e></nary></oMath>",
            "∫_1^9 x",
        ),
        (field("").replace("</r>", r"</r><r><instrText>EQ \f(1,4)</instrText></r>", 1), "1/4"),
        (run("5") + run("1", '<vertAlign val="superscript"/>') + run("/4"), "5 1/4"),
        (run("$50") + run("1", '<position val="8"/><sz val="14"/>'), "$50 [1]"),
        (run("A", '<color val="FFFFFF"/><shd val="clear" fill="000080"/>'), "A"),
    ],
    ids=lambda given: given if len(given) < 12 else "",
)
def test_what_word_draws(body, text):
    bullets = (
        '<abstractNum abstractNumId="1"><lvl ilvl="0"><lvlText val="&#xF06F;"/></lvl></abstractNum>'
        '<num numId="7"><abstractNumId val="1"/></num>'
    )
    assert stored("a.docx", word(f"<p>{body}</p>", numbering=bullets)) == (text, [])


@pytest.mark.parametrize(
    "how", ['<color val="FFFFFF"/>', '<highlight val="black"/>', '<sz val="2"/>']
)
def test_text_that_word_makes_invisible(how):
    body = f"<p>{run(OLD, how)}</p><p>{run('Ana Roe ')}{run('never', how)}{run(' sails.')}</p>"
    assert stored("a.docx", word(body)) == ("Ana Roe […] sails.", [UNSEEN_NOTE])


def test_white_text_in_a_shaded_cell_is_seen():
    white = run("A", '<color val="FFFFFF"/>')
    body = f'<tbl><tr><tc><tcPr><shd fill="000080"/></tcPr><p>{white}</p></tc></tr></tbl>'
    assert stored("a.docx", word(body)) == ("A", [])
