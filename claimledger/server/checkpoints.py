"""The folder in which a server keeps its checkpoints: LEDGER/POSITION.checkpoint."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from claimledger import Ledger, VerificationError

_SUFFIX = ".checkpoint"


@dataclass(frozen=True)
class CheckpointFolder:
    path: Path

    def ledgers(self) -> set[str]:
        """The names of the ledgers of which it has a checkpoint."""
        return {unquote(it.name) for it in self.path.iterdir() if any(it.glob(f"*{_SUFFIX}"))}

    def check_growth(self, ledger: Ledger) -> int:
        """The last checkpoint's position, or 0. Raises unless the log has only grown since."""
        last = max(self._own(ledger).glob(f"*{_SUFFIX}"), default=None)
        if last is None:
            return 0
        with suppress(VerificationError):
            if ledger.position:  # nothing can be proved of an empty log
                return ledger.prove(since=last.read_text("utf-8")).number
        raise VerificationError(
            "the log has been cut short or rewritten since the server signed it at position "
            f"{int(last.stem)}; run `verify` with that checkpoint"
        )

    def keep(self, ledger: Ledger, note: str) -> int:
        """Store a checkpoint, whole or not at all, and return its position."""
        position = int(note.split("\n")[1])
        path = self._own(ledger) / f"{position:012}{_SUFFIX}"
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        with partial.open("wb") as file:
            file.write(note.encode())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
        return position

    def _own(self, ledger: Ledger) -> Path:
        # Dots too, or a ledger named ".." would be the folder above.
        return self.path / quote(ledger.name, safe="").replace(".", "%2E")
