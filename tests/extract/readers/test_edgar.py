"""EDGAR submissions: several documents in one file."""

import pytest

from claimledger import InputError
from support.files import read, text_of

HEADER = """<SEC-DOCUMENT>0000000001-24-000001.txt : 20240502
<SEC-HEADER>0000000001-24-000001.hdr.sgml : 20240502
<ACCEPTANCE-DATETIME>20240502160500
FILER:
\tCOMPANY DATA:\t
\t\tCOMPANY CONFORMED NAME:\t\tTARN ROPE INC
</SEC-HEADER>
"""
LINES = (
    "ACCEPTANCE DATETIME: 20240502160500\n"
    "FILER:\n\tCOMPANY DATA:\n\t\tCOMPANY CONFORMED NAME:\t\tTARN ROPE INC"
)
PLAIN = "<PAGE>\nTarn makes rope.\n<TABLE>\n<S> <C>\nSales   12\n</TABLE>"
PICTURE = "begin 644 logo.jpg\nM_]C_X``02D9)1@`!`0$`8`!@``#_VP!#``@&!@<&!0@'!P<)\n`\nend"


def document(kind, name, body):
    labels = f"<TYPE>{kind}\n<SEQUENCE>1\n<FILENAME>{name}\n"
    return f"<DOCUMENT>\n{labels}<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"


@pytest.mark.parametrize(
    ("name", "newline"), [("a.txt", "\n"), ("a.txt", "\r\n"), ("a.htm", "\r\n")]
)
@pytest.mark.parametrize(
    "page",
    [
        "<HTML><HEAD><TITLE>8-K</TITLE></HEAD><BODY><P>Ida&nbsp;Lund\nresigned.</BODY></HTML>",
        "<P><FONT size=2>Ida Lund resigned.</FONT></P>",
        '<XBRL>\n<?xml version="1.0"?><html><body><div style="display:none">0001</div>'
        "<div><ix:nonNumeric>Ida Lund</ix:nonNumeric> resigned.</div></body></html>\n</XBRL>",
    ],
    ids=["page", "fragment", "inline XBRL"],
)
def test_it_is_the_header_and_what_each_document_shows(page, name, newline):
    documents = [
        document("8-K", "a.htm", page),
        document("GRAPHIC", "logo.jpg", PICTURE),
        document("EX-99.1", "b.txt", PLAIN),
        document("EX-99.2", "b.pdf", f"<PDF>\n{PICTURE}\n</PDF>"),
        document("EX-101.SCH", "c.xsd", "<XBRL>\n<schema/>\n</XBRL>"),
        document("XML", "R1.htm", "<html><p>Cover</p></html>"),
    ]
    written = f"{HEADER}{''.join(documents)}</SEC-DOCUMENT>\n".replace("\n", newline)
    found, report = read(name, written)
    shown = f"TYPE: 8-K\n\nIda Lund resigned.\n\nTYPE: EX-99.1\n\n{PLAIN}"
    assert found[name]["text"] == f"{LINES}\n\n{shown}"
    [note] = report.notes
    assert note.text.endswith("logo.jpg, b.pdf, c.xsd, R1.htm")


@pytest.mark.parametrize("name", ["a.txt", "a.htm"])
def test_one_of_plain_text_stays_as_written(name):
    written = HEADER + document("8-K", "a.txt", PLAIN)
    assert text_of(name, written) == written


def test_one_that_is_cut_short_keeps_what_it_has():
    written = f"{HEADER}<DOCUMENT>\n<TYPE>8-K\n<TEXT>\n<html><p>Ida Lund resigned."
    assert text_of("a.txt", written) == f"{LINES}\n\nTYPE: 8-K\n\nIda Lund resigned."


def test_a_page_may_follow_the_header_directly():
    assert text_of("a.htm", f"{HEADER}<html><p>Tarn Ltd") == f"{LINES}\n\nTarn Ltd"


def test_a_lone_exhibit_keeps_its_type_and_description():
    labels = "<TYPE>EX-21\n<SEQUENCE>2\n<DESCRIPTION>SUBSIDIARIES\n"
    written = f"{labels}<TEXT>\n<html><body><ix:header>0001</ix:header><p>Tarn Ltd"
    assert text_of("a.htm", written) == "TYPE: EX-21\nDESCRIPTION: SUBSIDIARIES\n\nTarn Ltd"


def test_one_with_only_a_picture_is_refused():
    with pytest.raises(InputError, match="holds no text"):
        text_of("a.txt", document("GRAPHIC", "logo.jpg", PICTURE))
