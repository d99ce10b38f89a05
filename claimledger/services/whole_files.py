"""Reading a file of bounded size at once, and writing a new one whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

from claimledger.errors import InputError
from claimledger.extract.readers.limits import MEGABYTE
from claimledger.ledger.db.new_files import new_file
from claimledger.services.files import open_file


def read_whole(path: Path, most_bytes: int) -> bytes:
    with open_file(path) as file:
        if os.fstat(file.fileno()).st_size > most_bytes:
            raise InputError(f"it is over {most_bytes // MEGABYTE:,} MB; check that it is the one")
        return file.read()


def create(path: Path, chunks: Iterable[bytes], mode: int = 0o600) -> None:
    with new_file(path, mode) as partial, partial.open("wb") as file:
        file.writelines(chunks)
