"""The checkpoint that third parties are asked to vouch for."""

from dataclasses import dataclass, field
from time import monotonic_ns

from claimledger.errors import ThirdPartyError
from claimledger.ledger.log.checkpoints import Note
from claimledger.ledger.store import Store
from claimledger.ledger.verify.attestations import SKEW
from claimledger.model.time import SECOND, format_instant


@dataclass(frozen=True)
class Subject:
    """A signed note, with its key, the time of its last entry, and the ledger's clock just now."""

    store: Store
    note: Note
    public: str
    written_at: int
    clock: int
    _made: int = field(default_factory=monotonic_ns)

    def check_time(self, time: int) -> None:
        """Raise unless a third party's time agrees with the ledger's clock, and with its log."""
        waited = (monotonic_ns() - self._made) // 1000
        if not self.clock - SKEW <= time <= self.clock + waited + SKEW:
            ours = f"the ledger's clock reads {format_instant(self.clock)}"
        elif self.written_at > time + SKEW:
            ours = f"the last entry is dated {format_instant(self.written_at)}"
        else:
            return
        raise ThirdPartyError(
            f"it gives the time as {format_instant(time)}, but {ours}; "
            f"they may differ by {SKEW // SECOND // 60} minutes, so check both clocks"
        )
