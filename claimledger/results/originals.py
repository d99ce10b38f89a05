"""A file that was kept as it came."""

from claimledger.results.base import Result


class OriginalFile(Result, frozen=True):
    """A file's bytes, checked against its `sha256`, and the `sources` that were read from it.

    `entry`, `actor` and `recorded_at` say when it was kept. In `to_dict`, `data` is in base64.
    """

    name: str
    sha256: str
    size: int
    sources: tuple[str, ...]
    entry: int
    actor: str
    recorded_at: str
    data: bytes

    def __repr__(self) -> str:
        return f"<OriginalFile {self.name!r}, {self.size:,} bytes, sha256 {self.sha256[:12]}>"
