"""The processes behind --jobs."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import click

jobs = click.option(
    "--jobs",
    type=click.IntRange(1, 61),  # Windows can wait on no more
    default=1,
    metavar="N",
    help="Extract in N processes. The ledger is the same.",
)


@contextmanager
def processes(number: int) -> Iterator[Executor | None]:
    """Yield a pool of `number` processes, or None if that is 1 and no pool is needed."""
    if number == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Not forked: a child must not inherit an open database.
    pool = ProcessPoolExecutor(number, get_context("spawn"), initializer=_follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Set up a worker to ignore Ctrl-C, and to exit when its parent does, even if killed."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
