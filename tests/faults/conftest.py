import itertools
from contextlib import contextmanager
from functools import partial

import pytest

from support import postgres
from support.faults import operations


@pytest.fixture(params=["sqlite", "postgres"])
def fresh(request, tmp_path):
    """Each call is a block that has an empty database."""
    if request.param == "postgres":
        return partial(postgres.schema, request.getfixturevalue("postgres_server"))
    numbers = itertools.count()

    @contextmanager
    def file():
        (folder := tmp_path / f"db-{next(numbers)}").mkdir()
        yield str(folder / "ledger.db")

    return file


@pytest.fixture(scope="session")
def ingest(tmp_path_factory):
    return operations.Ingest(tmp_path_factory.mktemp("notes"), 4)


@pytest.fixture(scope="session")
def own_server():
    """One that a test may stop, follow, or make roles on. Left alone, it would lose commits."""
    # A vacuum would cancel whatever a replica was reading at that moment.
    settings = {"synchronous_commit": "off", "autovacuum": "off"}
    with postgres.server(postgres.needed_binaries(), **settings) as server:
        yield server


@pytest.fixture
def own_db(own_server):
    with postgres.schema(own_server.url) as url:
        yield url
