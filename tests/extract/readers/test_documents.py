"""PDF and Word files. files/README.md says which program made each."""

import sys
import zlib

import pytest

from claimledger import InputError
from claimledger.extract.readers import limits
from support.documents import pdf, run, word
from support.files import homes, read, sample, sources, text_of

FORM = "Customer: Ana Roe\nEmployer: Norvane Holdings"
OFF, STYLED = '<vanish val="0"/>', '<rStyle val="child"/>'


@pytest.mark.parametrize("name", ["review.pdf", "review.docx"])
def test_one_document_gives_the_same_claims_in_both_formats(memory, name):
    memory.ingest_bytes(sample(name), name)
    assert homes(memory) == {
        ("Zoë Müller", "Köln"),
        ("Tor Aasen", "Bergen"),
        ("Imara Doyle", "Bristol"),
    } | {home for home in homes(memory) if home == ("Lev Orlov", "not Riga")}
    text = sources(memory)[name]["text"]
    assert text.startswith("Confidential file 77\n\n")
    assert "it is not true that Lev Orlov lives in Riga." in text
    assert text.count("The yard was inspected in the usual way, and nothing of note was found") == 9
    assert f"{FORM}\nDate of birth: 2 March 1984" in text
    assert "\n[1] Kelpworks Ltd was founded in 1998." in text


def test_a_citation_has_its_page(ledger):
    ledger.ingest_bytes(sample("review.pdf"), "review.pdf")
    for name, page in [("Zoë Müller", 1), ("Imara Doyle", 2)]:
        assert ledger.get(name, "residence").values[0].claims[0].citation.page == page
    quoted = ledger.claim("Tor Aasen", "port", "Bergen", source="review.pdf", quote="Bergen")
    assert quoted.claims[0].citation.page == 2
    ledger.verify()


@pytest.mark.parametrize("name", ["restricted.pdf", "rotated.pdf"])
def test_a_blank_page_is_counted_and_a_turned_one_is_read_in_order(memory, name):
    memory.ingest_bytes(sample(name), name)
    assert memory.get("Tor Aasen", "residence").values[0].claims[0].citation.page == 3
    assert ("Ana Roe", "Leeds") in homes(memory)


@pytest.mark.parametrize(
    ("name", "part", "count"),
    [
        ("form.pdf", f"Account application\n\n{FORM}", 1),
        ("columns.pdf", "was found there by Dana Royle of Kelpworks Ltd.", 7),
        ("sideways.pdf", "Ana Roe lives in\nLeeds.\nCustomer: Tom Hale", 3),
        ("pandoc.docx", f"## Customer\n\n{FORM}", 1),
        ("pandoc.docx", "- Tor Aasen lives in Bergen\n- Imara Doyle lives in Bristol", 1),
        ("pandoc.docx", "| Lev Orlov | Clerk | Riga |", 1),
        ("pandoc.docx", "$50 [2] million.\n\n[1] Kelpworks Ltd was founded in 1998.", 1),
    ],
)
def test_layout_becomes_text(name, part, count):
    assert text_of(name, sample(name)).count(part) == count


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [("direc", "tor", "director"), ("Smith", "Jones", "Smith-Jones"), ("ex", "head", "ex-head")],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_is_the_words_own(first, second, whole):
    content = f"BT /F 10 Tf 12 TL 72 700 Td (Ask the {first}-) Tj ({second} now.) ' ET"
    assert text_of("a.pdf", pdf(content.encode())) == f"Ask the {whole} now."


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("mixed.pdf", ["left out: p. 1, with only scanned pictures"]),
        ("review.docx", ["its tracked changes were read as if accepted", "left out: 1 comment"]),
        ("review.pdf", []),
    ],
)
def test_what_is_left_out_is_noted(name, notes):
    report = read(name, sample(name))[1]
    assert all(note.text.startswith(it) for note, it in zip(report.notes, notes, strict=True))


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<p>{run('Kelp')}<hyperlink>{run('works')}</hyperlink></p>", "Kelpworks"),
        (f"<p><moveFrom>{run('A')}</moveFrom><moveTo>{run('B')}</moveTo></p>", "B"),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('not ')}</p><p>{run('so')}</p>", "not so"),
        (f"<p><r><instrText>PAGE</instrText></r>{run('A', OFF)}</p>", "A"),
        (f"<p>{run('A')}{run('B', STYLED)}</p>", "A"),
        (f"<p>{run('A')}<sdt><sdtPr><showingPlcHdr/></sdtPr>{run('Click')}</sdt></p>", "A"),
        (
            f"<tbl><tr><trPr><del/></trPr><tc><p>{run('A')}</p></tc></tr></tbl><p>{run('B')}</p>",
            "B",
        ),
        (
            f"<p>{run('A')}<r><AlternateContent>"
            f"<Choice><txbxContent><p>{run('Box')}</p></txbxContent></Choice>"
            f"<Fallback><txbxContent><p>{run('Box')}</p></txbxContent></Fallback>"
            "</AlternateContent></r></p>",
            "A\n\nBox",
        ),
    ],
    ids=range(8),
)
def test_words_markup(body, text):
    styles = (
        '<style styleId="child"><basedOn val="secret"/></style>'
        '<style styleId="secret"><basedOn val="child"/><rPr><vanish/></rPr></style>'
    )
    assert text_of("a.docx", word(body, styles)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", sample("scan.pdf"), "only scanned pictures, and no text; run OCR"),
        ("a.pdf", sample("locked.pdf"), "is encrypted"),
        ("a.pdf", sample("review.pdf")[:3000], "damaged or cut short"),
        ("a.pdf", b"Plain text", "not a PDF"),
        ("a.pdf", pdf(b""), "has no text"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted, or an old .doc"),
        ("a.docx", sample("review.docx")[:3000], "not a readable Word document"),
        ("a.docx", word("<p>"), "not a readable Word document"),
        ("a.docx", word("<sdt>" * 2000 + "</sdt>" * 2000), "not a readable Word document"),
        ("a.docx", word("&a;", prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "DTDForbidden"),
        ("a.docx", word("<p/>"), "has no text"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_documents_that_are_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        text_of(name, content)


def test_what_expands_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 1_000_000)
    once = zlib.compress(b" " * 2_000_000)
    for name, content in [
        ("a.docx", word(" " * 2_000_000)),
        ("a.pdf", pdf(once, "/FlateDecode")),
        ("a.pdf", pdf(zlib.compress(once), "/FlateDecode/FlateDecode")),
    ]:
        with pytest.raises(InputError, match="expands past the limit of 1 MB"):
            text_of(name, content)


def test_a_pdf_with_too_many_pages_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(InputError, match="more than the limit of 1 pages"):
        text_of("a.pdf", sample("review.pdf"))


@pytest.mark.parametrize(
    ("extra", "module"), [("pdf", "pypdfium2"), ("docx", "defusedxml.ElementTree")]
)
def test_a_missing_extra_is_named(monkeypatch, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=f"install claimledger's `{extra}` extra"):
        text_of(f"a.{extra}", sample(f"review.{extra}"))


def test_a_border_parts_cells_that_no_gap_does():
    def row(height, label, value):
        return b"BT /F 12 Tf 50 %d Td (%s) Tj 73 0 Td (%s) Tj ET " % (height, label, value)

    rows = row(680, b"Date of birth", b"4 May 1971")
    assert "Date of birth 4 May" in text_of("a.pdf", pdf(rows))
    bordered = text_of("a.pdf", pdf(rows + b"119 675 0.5 40 re f"))
    assert bordered == "Date of birth: 4 May 1971"
