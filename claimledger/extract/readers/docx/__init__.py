"""Word: `document` opens a file, and `text` writes it, with `styles`, `fields` and `equations`."""

from claimledger.extract.readers.docx.document import read

__all__ = ["read"]
