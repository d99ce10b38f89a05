"""Work done in a forked process, which starts at once because everything is already loaded."""

import gc
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from claimledger.cli import main
from support.sql import is_postgres, prompt

_FORK = multiprocessing.get_context("fork")
PATIENCE = 300


class Child:
    """Runs `job(tell)`. Whatever it tells is in `told` once it has ended, however it ended."""

    def __init__(self, job):
        self._pipe, theirs = _FORK.Pipe(duplex=False)
        self._process = _FORK.Process(target=_work, args=(job, theirs), daemon=True)
        self._process.start()
        theirs.close()
        self.told = []
        self._pipe.recv()

    def hear(self):
        assert self._pipe.poll(PATIENCE), "the child hangs"
        self.told.append(self._pipe.recv())
        return self.told[-1]

    def signal(self, number):
        if self._process.is_alive():  # once it has been reaped, its id may be another's
            os.kill(self._process.pid, number)

    def wait(self):
        """Its exit code, which is negative if a signal ended it."""
        try:
            with self._pipe, suppress(EOFError, OSError):
                while True:
                    self.hear()
            self._process.join(PATIENCE)
            return self._process.exitcode
        finally:
            self._process.kill()

    def finish(self):
        assert self.wait() == 0, str(*self.told[-1:])
        return self.told

    def settle(self, db):
        """A server may still be carrying out the last commit of a client that is dead."""
        if is_postgres(db):
            alive = "SELECT 1 FROM pg_stat_activity WHERE application_name = :name"
            with prompt(db) as sql:
                until(lambda: not sql(alive, name=f"child {self._process.pid}"))


def _work(job, pipe):
    gc.freeze()  # or a collection would copy every page of the parent's
    os.environ["PGAPPNAME"] = f"child {os.getpid()}"
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pipe.send("started")
    try:
        job(pipe.send)
    except Exception:
        pipe.send(traceback.format_exc())
        sys.exit(1)


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "it never came to hold"
        time.sleep(0.01)


class Ran(NamedTuple):
    code: int
    output: str
    errors: str

    def check_fault(self, *words):
        """Exit 3, with one line that says what happened."""
        lines = self.errors.splitlines()
        assert self.code == 3, self
        assert [line for line in lines if line.startswith("error: ")] == lines[-1:], self
        assert "Traceback" not in self.errors, self
        assert not words or any(word in lines[-1] for word in words), self


class Command(Child):
    """The command, with real streams and exit codes. `prepare` runs first, in its process."""

    def __init__(self, db, *arguments, prepare=lambda: None):
        self._streams = [tempfile.TemporaryFile() for _ in range(2)]  # noqa: SIM115 - see `ran`

        def job(tell):
            for descriptor, name in ((1, "stdout"), (2, "stderr")):
                os.dup2(self._streams[descriptor - 1].fileno(), descriptor)
                setattr(sys, name, os.fdopen(descriptor, "w", encoding="utf-8", closefd=False))
            prepare()
            tell("prepared")
            main(["--db", str(db), "--actor", "tester", *map(str, arguments)], "claimledger")

        super().__init__(job)
        self.hear()

    def ran(self):
        code, printed = self.wait(), []
        for stream in self._streams:
            with stream:
                stream.seek(0)
                printed.append(stream.read().decode())
        return Ran(code, printed[0], printed[1] + "".join(self.told[1:]))


def command(db, *arguments, **how):
    return Command(db, *arguments, **how).ran()


def limit_files(size):
    """No file of this process can grow past `size`, as if the disk ended there."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def limit_work(more_memory, cpu_seconds):
    """Past the first, this process gets a MemoryError; past the second, it is killed."""
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + more_memory,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds,) * 2)
