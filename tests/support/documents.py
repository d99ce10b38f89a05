"""The smallest Word and PDF files that hold a given piece of markup."""

import io
import zipfile

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def word(body, styles="", prolog="", numbering=""):
    def links(**targets):
        own = (
            f'Id="{kind}" Type="{RELATION}/{kind}" Target="{it}"' for kind, it in targets.items()
        )
        return f"<Relationships>{''.join(f'<Relationship {it}/>' for it in own)}</Relationships>"

    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="/word/document2.xml"))
        archive.writestr(
            "word/_rels/document2.xml.rels", links(styles="styles.xml", numbering="lists.xml")
        )
        archive.writestr("word/lists.xml", f"<numbering>{numbering}</numbering>")
        archive.writestr("word/styles.xml", f"<styles>{styles}</styles>")
        archive.writestr("word/document2.xml", f"{prolog}<document><body>{body}</body></document>")
    return package.getvalue()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def pdf(content, filters="", annotations="", catalogue=""):
    """A page for the content, or for each of a list. PDFium does without the table of offsets.

    The fonts are F (Helvetica), B (its bold) and Z (ZapfDingbats), and I is a picture.
    """
    pages = content if isinstance(content, list) else [content]
    names = {"F": "Helvetica", "B": "Helvetica-Bold", "Z": "ZapfDingbats"}
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{it}>>" for key, it in names.items()
    )
    kids = " ".join(f"{10 + 2 * index} 0 R" for index in range(len(pages)))
    data = (
        f"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R{catalogue}>>endobj\n"
        f"2 0 obj<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>endobj\n"
        "3 0 obj<</Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray"
        "/Length 1>>stream\nz\nendstream endobj\n4 0 obj<</Type/OCG/Name(Layer)>>endobj\n"
    ).encode()
    for index, page in enumerate(pages):
        number, stream = 10 + 2 * index, page.encode() if isinstance(page, str) else page
        head = (
            f"{number} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Annots[{annotations}]"
            f"/Resources<</Font<<{fonts}>>/XObject<</I 3 0 R>>/Properties<</L 4 0 R>>>>"
            f"/Contents {number + 1} 0 R>>endobj\n"
            f"{number + 1} 0 obj<</Length {len(stream)}/Filter[{filters}]>>stream\n"
        )
        data += head.encode() + stream + b"\nendstream endobj\n"
    return data + b"trailer<</Root 1 0 R>>"


def at(left, height, text, font="F", size=10):
    """A PDF's instructions to draw a text at a place."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {left} {height} Td ({escaped}) Tj ET "
