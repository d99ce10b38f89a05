"""Checkpoints and verification at intervals, for every ledger of a database."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import claimledger
from claimledger import Ledger
from claimledger.server.checkpoints import CheckpointFolder
from claimledger.server.problems import log_fault

_log = logging.getLogger("claimledger.server")


@dataclass
class Schedule:
    """Each duty is done at the start, and then once in its interval.

    A ledger's checkpoints are kept in `folder`, and are signed with the arguments in `signing`.
    """

    database: str | os.PathLike[str]
    verify_every: timedelta | None
    checkpoint_every: timedelta | None
    folder: CheckpointFolder | None
    signing: Mapping[str, Any]
    _failing: set[str] = field(default_factory=set)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep to the schedule for the length of the block.

        It is not waited for at the end: it logs nothing, and `verify` can take an hour.
        """
        stopped = threading.Event()
        threading.Thread(target=self._keep, args=[stopped], name="schedule", daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def verify(self, ledger: Ledger) -> None:
        try:
            position = ledger.verify().position
            if self.folder:
                self.folder.check_growth(ledger)
        except claimledger.VerificationError:
            self._failing.add(ledger.name)
            raise
        self._failing.discard(ledger.name)
        _log.info("ledger %r: verified %d entries", ledger.name, position)

    def checkpoint(self, ledger: Ledger) -> None:
        """Sign the log if it has grown, but never one that is known to have been tampered with."""
        if ledger.name in self._failing:
            raise claimledger.VerificationError("it is not signed until it verifies again")
        assert self.folder
        if self.folder.check_growth(ledger) == ledger.position:
            return
        position = self.folder.keep(ledger, ledger.checkpoint(**self.signing))
        _log.info("ledger %r: signed a checkpoint at position %d", ledger.name, position)

    def for_each_ledger(self, duty: Callable[[Ledger], None]) -> None:
        """A failure is logged, and stops neither the other ledgers nor the next round."""
        with _reported(duty, "the database"):
            # One that was signed and is gone fails to open, and so is reported.
            signed = self.folder.ledgers() if self.folder else ()
            for name in sorted({*claimledger.ledgers(self.database), *signed}):
                with (
                    _reported(duty, f"ledger {name!r}"),
                    claimledger.open(self.database, name, read_only=True) as ledger,
                ):
                    duty(ledger)

    def _keep(self, stopped: threading.Event) -> None:
        intervals = {self.verify: self.verify_every, self.checkpoint: self.checkpoint_every}
        waits = {duty: every.total_seconds() for duty, every in intervals.items() if every}
        due = dict.fromkeys(waits, time.monotonic())
        while due:
            duty = min(due, key=due.__getitem__)
            if stopped.wait(due[duty] - time.monotonic()):
                return
            self.for_each_ledger(duty)
            due[duty] = time.monotonic() + waits[duty]


@contextmanager
def _reported(duty: Callable[[Ledger], None], place: str) -> Iterator[None]:
    try:
        yield
    except (claimledger.Error, OSError) as error:
        _log.error("%s: the scheduled %s failed: %s", place, duty.__name__, error)
    except Exception as error:
        log_fault(error)
