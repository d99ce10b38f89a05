"""One page is overwritten, with zeros or with noise. No command may then crash or misread."""

import random
from collections import Counter

import claimledger
from support.faults.children import command
from support.faults.workload import PEOPLE, warm_up, write_notes
from support.sql import prompt

_READS = [["digest"], ["facts", "--json"], ["search", PEOPLE[1], "--json"], ["log", "--json"]]
_WRITE = ["claim", "K", "p", "v", "--source", "s"]
_SQLITE_PAGE, _POSTGRES_PAGE = 4096, 8192


class _Witness:
    """Fills a ledger, and remembers what each read of it printed."""

    def __init__(self, db, folder, size):
        warm_up()
        with claimledger.open(db) as ledger:
            position = ledger.ingest_path(write_notes(folder / "a.jsonl", size)).position
        reads = [[*read, "--position", position] for read in _READS]
        self._db, self.outcomes = db, Counter()
        self._reads = [(read, command(db, *read).output) for read in reads]

    def verify(self, *codes):
        ran = command(self._db, "verify")
        assert ran.code in codes, ran
        assert ran.errors.count("\n") == bool(ran.code), ran
        self.outcomes[f"verify exits {ran.code}"] += 1

    def read(self):
        for arguments, right in self._reads:
            assert self._run(arguments) in (None, right), arguments

    def write(self):
        self._run(_WRITE)

    def _run(self, arguments):
        ran = command(self._db, *arguments)
        self.outcomes[f"others exit {ran.code}"] += 1
        return ran.check_fault("damaged", "verify") if ran.code else ran.output


def of_sqlite(folder, size, times, seed):
    chance, db = random.Random(seed), folder / "damaged.db"
    witness, page = _Witness(db, folder, size), _SQLITE_PAGE
    sound = db.read_bytes()
    starts = [n for n in range(page, len(sound), page) if any(sound[n : n + page])]
    for start in [0, *chance.sample(starts, min(times - 1, len(starts)))]:
        filling = chance.choice([bytes, chance.randbytes])(page)
        db.write_bytes(sound[:start] + filling + sound[start + page :])
        witness.verify(1, 3)
        witness.read()
        witness.write()
    return witness.outcomes


_FILES = """
    SELECT pg_relation_filepath(oid), relkind = 'i', pg_relation_size(oid) FROM pg_class
    WHERE relnamespace = CAST(current_schema AS regnamespace) AND relkind IN ('r', 'i')
      AND relname NOT LIKE 'claimledger_version%' ORDER BY relname
"""


def of_postgres(server, db, folder, size, times, seed):
    """With noise only, since the server takes a page of zeros for an empty one."""
    chance, witness, page = random.Random(seed), _Witness(db, folder, size), _POSTGRES_PAGE
    with prompt(db) as sql:
        pages = [(*file, start) for *file, size in sql(_FILES) for start in range(0, size, page)]
    for name, is_index, start in chance.sample(pages, min(times, len(pages))):
        server.stop("fast")
        sound = (server.data / name).read_bytes()
        try:
            damaged = sound[:start] + chance.randbytes(page) + sound[start + page :]
            (server.data / name).write_bytes(damaged)
            server.start()
            witness.verify(3, *[0] * is_index)  # it reads every row, but not through every index
            witness.read()
        finally:
            server.stop("fast")
            (server.data / name).write_bytes(sound)
            server.start()
    return witness.outcomes
