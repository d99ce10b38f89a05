"""How large a file may be, or grow. Each is checked before the work that it bounds."""

import io
import zipfile

from claimledger.errors import InputError

MEGABYTE = 1_000_000
# Of a file, by what it holds.
TEXT_BYTES = 50 * MEGABYTE
DOCUMENT_BYTES = 200 * MEGABYTE
COLLECTION_BYTES = 1000 * MEGABYTE
# Of what is compressed inside a file, pictures aside.
EXPANDED_BYTES = 100 * MEGABYTE
SOURCE_CHARACTERS = 20_000_000
PAGES = 5000
HTML_DEPTH = 5000
ATTACHMENT_DEPTH = 8

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"it is larger than the limit of {limit // MEGABYTE:,} MB for its kind; split it"
        )


def check_length(characters: int) -> None:
    if characters > SOURCE_CHARACTERS:
        raise InputError(
            f"its text is past the limit of {SOURCE_CHARACTERS:,} characters for a source; split it"
        )


def check_expansion(size: int, limit: int = 0) -> None:
    """Refuse what unpacks to more than `limit` bytes, or than `EXPANDED_BYTES` if that is 0."""
    if size > (limit := limit or EXPANDED_BYTES):
        raise InputError(f"it expands past the limit of {limit // MEGABYTE:,} MB; split it")


def check_archive(data: bytes, limit: int = 0) -> None:
    """Refuse a zip archive that unpacks to too much, or is compressed in an unusual way.

    It goes by the declared sizes. zipfile reads no further than those, and checks them.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [it for it in archive.infolist() if not it.filename.lower().endswith(_PICTURES)]
    if any(it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for it in members):
        raise InputError("it is compressed in a way that Office does not use; save it again")
    check_expansion(sum(member.file_size for member in members), limit)
