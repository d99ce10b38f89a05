"""Bytes to text to claims, by rules that are data. Pure: no SQL and no clock."""

from datetime import tzinfo
from functools import cache
from importlib import metadata

from claimledger.algebra.claims import Draft
from claimledger.algebra.sources import Source
from claimledger.errors import ExtractionError
from claimledger.extract.pack import english


@cache
def identity() -> tuple[str, str, str]:
    """The pack's name and hash, and spaCy's version: what decides which claims a text gives."""
    return english().name, english().hash, metadata.version("spacy")


def claims_in(source: Source, zone: tzinfo) -> list[Draft]:
    # Imported here because spaCy takes a second to load, and reads never need it.
    from claimledger.extract.engine import extract

    try:
        return extract(source, zone)
    except Exception as error:
        raise ExtractionError(
            f"the extractor failed on {source.name!r} ({type(error).__name__}: {error}); "
            "nothing of it was written, so please report this"
        ) from error
