"""Lets the receipts of concurrent reads share a commit, and so one wait for the disk.

A thread that finds nobody writing takes the writer lock. It makes its own write, and then those of
the threads that came meanwhile, each as that thread's actor and in its scope. None of them returns
until all have been committed.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable
from threading import Condition
from typing import Any, Generic, Literal, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

from claimledger.ledger.db import locks
from claimledger.ledger.store import Store
from claimledger.ledger.transactions import is_in_transaction
from claimledger.ledger.write import appender

_T = TypeVar("_T")
# So that a stream of readers cannot keep the lock from other writers.
_MOST_WRITES = 64
# The leader may be waiting for a long write. After this a thread waits for the lock itself, so that
# its patience is not added to the leader's.
_FOLLOWING_SECONDS = 1.0


def shared_write(store: Store, work: Callable[[appender.Appender], _T]) -> _T:
    """Do some work in a `Store.own_write`, and return its result once that has been committed.

    The work may be done on another thread. If a shared commit fails, for whatever reason, each
    thread does its work again alone, and so gets only the error that is its own.
    """
    # Under a lock, to wait for another thread could be to wait for oneself.
    if not (is_in_transaction(store) or locks.held_here() or locks.is_enclosed()):
        job = _Job(store, work)
        _lines.setdefault(store.database.engine, defaultdict(_Line))[store.ledger.id].run(job)
        if job.state == "committed":
            return job.result
    with store.own_write() as write:
        return work(write)


class _Job(Generic[_T]):
    result: _T

    def __init__(self, store: Store, work: Callable[[appender.Appender], _T]) -> None:
        self.store, self.work = store, work
        self.state: Literal["open", "committed", "failed"] = "open"


class _Line:
    """The threads that want to write to one ledger.

    It only saves time. The database's lock keeps order, so two leaders at once do no harm.
    """

    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: list[_Job[Any]] = []
        self._leader: _Job[Any] | None = None

    def run(self, job: _Job[Any]) -> None:
        """Return when the job has been committed, or has failed along with others."""
        batch: list[_Job[Any]] = []
        try:
            if self._must_lead(job):
                batch.append(job)
                self._lead(batch)
        except Exception:
            if len(batch) < 2:
                raise
        finally:
            with self._changed:
                for each in batch:
                    each.state = "failed" if each.state == "open" else each.state
                if job in self._waiting:  # it was interrupted
                    self._waiting.remove(job)
                if self._leader is job:
                    self._leader = None
                if batch:
                    self._changed.notify_all()

    def _must_lead(self, job: _Job[Any]) -> bool:
        """Wait until a leader has done the job, or until it is this thread's turn to lead."""
        with self._changed:
            if self._leader is None:
                self._leader = job
                return True
        # The leader may be queued for a connection or a table that this thread's read still has.
        job.store.database.end_read()
        with self._changed:
            self._waiting.append(job)
            self._changed.wait_for(
                lambda: self._leader is None or job not in self._waiting, _FOLLOWING_SECONDS
            )
            if job not in self._waiting:
                self._changed.wait_for(lambda: job.state != "open")
                return False
            self._waiting.remove(job)
            self._leader = job
            return True

    def _lead(self, batch: list[_Job[Any]]) -> None:
        """Do the batch's one job in a new commit, adding to the batch those that are waiting."""
        with batch[0].store.writes() as start:
            for job in batch:
                write = start(job.store)
                write.date_itself()
                job.result = job.work(write)
                with self._changed:
                    if self._waiting and len(batch) < _MOST_WRITES:
                        batch.append(self._waiting[0])
                        del self._waiting[0]
        for job in batch:
            job.state = "committed"


# By engine, which all who opened a database in the same way have in common, and then by ledger.
_lines: WeakKeyDictionary[Engine, dict[int, _Line]] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_lines.clear)
