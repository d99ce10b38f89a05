"""The smallest Word and PDF files that hold a given piece of markup."""

import io
import zipfile

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def word(body, styles="", prolog=""):
    def links(kind, target):
        link = f'<Relationship Id="1" Type="{RELATION}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links("officeDocument", "/word/document2.xml"))
        archive.writestr("word/_rels/document2.xml.rels", links("styles", "styles.xml"))
        archive.writestr("word/styles.xml", f"<styles>{styles}</styles>")
        archive.writestr("word/document2.xml", f"{prolog}<document><body>{body}</body></document>")
    return package.getvalue()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def pdf(content, filters=""):
    """One page. PDFium does without the table of offsets."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    head = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents 4 0 R>>"
        f"endobj\n4 0 obj<</Length {len(content)}/Filter[{filters}]>>stream\n"
    )
    return head.encode() + content + b"\nendstream endobj\ntrailer<</Root 1 0 R>>"
