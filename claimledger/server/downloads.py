"""The reply that sends a file."""

from collections.abc import Iterator
from typing import BinaryIO

from starlette.responses import StreamingResponse

from claimledger.server.access import Download

_CHUNK = 1 << 18


def sending(download: Download) -> StreamingResponse:
    """It is always to be saved: a report has scripts, which must not run as the console's."""
    name, media_type = download.kind
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(_chunks(download.file), 200, headers, media_type)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK):
            yield chunk
