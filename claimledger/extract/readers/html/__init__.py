"""HTML: `document` opens a page, `walk` writes what it shows, and `styles` says how that looks."""

from claimledger.extract.readers.html.document import declared_charset, parse, read
from claimledger.extract.readers.html.walk import visible_text

__all__ = ["declared_charset", "parse", "read", "visible_text"]
