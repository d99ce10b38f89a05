"""An ingest, an erasure and an upgrade, and what must hold wherever one is cut short."""

import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from sqlalchemy import inspect

import claimledger
from claimledger.ledger import revisions
from claimledger.ledger.db import schema
from claimledger.services.ingest import sources
from support.faults.children import Command
from support.faults.workload import PEOPLE, claims_by_source, notes, sound_digest, write_notes
from support.sql import engine_for, is_postgres


def _small_commits():
    """So that a short file takes several, between which a fault can fall."""
    return mock.patch(f"{sources.__name__}.COMMIT", sources.COMMIT._replace(sources=3))


class Ingest:
    """From an empty database: some texts one by one, and then two files."""

    def __init__(self, folder, size):
        self._texts = notes(2)
        self.files = [write_notes(folder / f"{n}.jsonl", size, 2 + n * size) for n in range(2)]
        with claimledger.open(":memory:") as whole:
            self._steps(whole, lambda position: None)
            self._claims, self._digest = claims_by_source(whole.as_of()), whole.as_of().digest()

    def prepare(self, db):
        pass

    def run(self, db, acknowledge):
        with claimledger.open(db) as ledger:
            self._steps(ledger, acknowledge)

    def start(self, db, **how):
        """The command, on the files alone."""
        with _small_commits():
            return Command(db, "ingest", *self.files, **how)

    def _steps(self, ledger, acknowledge):
        for note in self._texts:
            ledger.ingest(note["text"], note["id"], time=note["time"])
            acknowledge([note["id"]])
        for file in self.files:
            with _small_commits():
                assert not ledger.ingest_path(file).refused
            acknowledge([line.split('"')[3] for line in file.read_text().splitlines()])

    def check(self, db, acknowledged):
        """Returns how far it had got."""
        try:
            ledger = claimledger.open(db, read_only=True)
        except claimledger.NotFoundError:
            assert not acknowledged
            return "none"
        with ledger:
            ledger.verify()
            found, digest = claims_by_source(ledger.as_of()), ledger.as_of().digest()
        assert {name for names in acknowledged for name in names} <= found.keys()
        assert found == {name: self._claims[name] for name in found}
        assert (digest == self._digest) == (found == self._claims)
        return _share(len(found), len(self._claims))


class Erase:
    """Two people in turn, whom no source names together."""

    NAMES = (PEOPLE[0], PEOPLE[3])

    def __init__(self, folder, size):
        self._export = _exported(folder, size)
        claimledger.restore(self._export, folder / "whole.db")
        with claimledger.open(folder / "whole.db") as whole:
            self._digests = [whole.as_of().digest()]
            for name in self.NAMES:
                assert whole.erase(entity=name, reason="asked").sources
                self._digests.append(whole.as_of().digest())

    def prepare(self, db):
        claimledger.restore(self._export, db)

    def run(self, db, acknowledge):
        with claimledger.open(db) as ledger:
            for name in self.NAMES:
                ledger.erase(entity=name, reason="asked")
                acknowledge(name)

    def check(self, db, acknowledged):
        if not is_postgres(db):  # before opening it, which would tidy the files
            stored = b"".join(path.read_bytes() for path in Path(db).parent.iterdir())
            assert not [name for name in acknowledged if name.encode() in stored]
        done = self._digests.index(sound_digest(db))
        assert done >= len(acknowledged)
        return _share(done, len(self.NAMES))


_REVISION = """
from alembic import op

revision, down_revision = "next", {!r}

def upgrade():
    is_server = op.get_bind().dialect.name == "postgresql"
    op.execute("DROP TRIGGER claimledger_entries_no_update" + " ON claimledger_entries" * is_server)
    for number in range(8):
        op.execute(f"CREATE TABLE staged_{{number}} AS SELECT * FROM claimledger_entries")
        op.execute(f"CREATE INDEX staged_{{number}}_index ON staged_{{number}} (kind, number)")
    op.execute("ALTER TABLE claimledger_holds RENAME TO staged_holds")
    op.execute("CREATE TABLE claimledger_holds AS SELECT * FROM staged_holds")
"""


class Upgrade:
    """To a made-up next schema, which drops a guard, copies the log and remakes a table."""

    def __init__(self, folder, size):
        self._export, self._scripts = _exported(folder, size), folder / "migrations"
        shutil.copytree(revisions.MIGRATIONS, self._scripts)
        (self._scripts / "versions" / "next.py").write_text(_REVISION.format(schema.REVISION))

    @contextmanager
    def next_version(self):
        earlier = (*schema.EARLIER_REVISIONS, schema.REVISION)
        with (
            mock.patch.multiple(schema.__name__, REVISION="next", EARLIER_REVISIONS=earlier),
            mock.patch(f"{revisions.__name__}.MIGRATIONS", self._scripts),
        ):
            yield

    def prepare(self, db):
        self._restored = claimledger.restore(self._export, db)

    def run(self, db, acknowledge):
        with self.next_version():
            acknowledge(claimledger.upgrade(db))

    def check(self, db, acknowledged):
        staged = [t for t in inspect(engine_for(db)).get_table_names() if t.startswith("staged_")]
        assert len(staged) in ((9,) if acknowledged else (0, 9))
        with ExitStack() as stack:
            if staged:
                stack.enter_context(self.next_version())
            ledger = stack.enter_context(claimledger.open(db, read_only=True))
            assert ledger.verify() == self._restored
        return _share(len(staged), 9)


OPERATIONS = {"ingest": Ingest, "erase": Erase, "upgrade": Upgrade}


def _exported(folder, size):
    with claimledger.open(":memory:") as ledger:
        ledger.ingest_path(write_notes(folder / "notes.jsonl", size))
        ledger.export(folder / "log.jsonl")
    return folder / "log.jsonl"


def _share(done, total):
    return "none" if done == 0 else "all" if done == total else "some"
