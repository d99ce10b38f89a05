"""Checkpoints and verification at intervals, for every ledger of a database."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import quote

import claimledger
from claimledger import Ledger
from claimledger.server.problems import log_fault

_SUFFIX = ".checkpoint"
_log = logging.getLogger("claimledger.server")


@dataclass
class Schedule:
    """Each duty is done at the start, and then once in its interval.

    A ledger's checkpoints are kept in `folder`, and are signed with the arguments in `signing`.
    """

    database: str | os.PathLike[str]
    verify_every: timedelta | None
    checkpoint_every: timedelta | None
    folder: Path | None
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
            self._check_growth(ledger)
        except claimledger.VerificationError:
            self._failing.add(ledger.name)
            raise
        self._failing.discard(ledger.name)
        _log.info("ledger %r: verified %d entries", ledger.name, position)

    def checkpoint(self, ledger: Ledger) -> None:
        """Sign the log if it has grown, but never one that is known to have been tampered with."""
        if ledger.name in self._failing:
            raise claimledger.VerificationError("it is not signed until it verifies again")
        if self._check_growth(ledger) == ledger.position:
            return
        note = ledger.checkpoint(**self.signing)
        position = int(note.split("\n")[1])
        path = self._folder_of(ledger) / f"{position:012}{_SUFFIX}"
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        with partial.open("wb") as file:
            file.write(note.encode())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
        _log.info("ledger %r: signed a checkpoint at position %d", ledger.name, position)

    def for_each_ledger(self, duty: Callable[[Ledger], None]) -> None:
        """A failure is logged, and stops neither the other ledgers nor the next round."""
        with _reported(duty, "the database"):
            for name in claimledger.ledgers(self.database):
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

    def _check_growth(self, ledger: Ledger) -> int:
        """The last kept checkpoint's position, or 0. Raises unless the log has only grown since."""
        last = self.folder and max(self._folder_of(ledger).glob(f"*{_SUFFIX}"), default=None)
        if not last:
            return 0
        if not ledger.position:
            raise claimledger.VerificationError(f"the log is empty, though {last} is of it")
        return ledger.prove(since=last.read_text("utf-8")).number

    def _folder_of(self, ledger: Ledger) -> Path:
        assert self.folder
        return self.folder / quote(ledger.name, safe="").replace(".", "%2E")


@contextmanager
def _reported(duty: Callable[[Ledger], None], place: str) -> Iterator[None]:
    try:
        yield
    except (claimledger.Error, OSError) as error:
        _log.error("%s: the scheduled %s failed: %s", place, duty.__name__, error)
    except Exception as error:
        log_fault(error)
