import itertools
import os
from contextlib import ExitStack
from datetime import datetime
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import claimledger
from support import postgres

_QUICK = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", _QUICK)
settings.register_profile("random", _QUICK, derandomize=False)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def postgres_server():
    if url := os.environ.get("CLAIMLEDGER_TEST_POSTGRES"):
        yield url
    else:
        with postgres.cluster(postgres.needed_binaries()) as url:
            yield url


@pytest.fixture
def postgres_db(postgres_server):
    with postgres.schema(postgres_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The location of an empty database. Tests that take it are the contract of both."""
    if request.param == "sqlite":
        return str(tmp_path / "test.db")
    return request.getfixturevalue("postgres_db")


@pytest.fixture
def open_ledger(db):
    """Opens a ledger in `db`, by default a new one, and closes it after the test."""
    names = (f"ledger-{number}" for number in itertools.count())
    with ExitStack() as stack:
        yield lambda name=None, **how: stack.enter_context(
            claimledger.open(db, name or next(names), **{"actor": "tester", **how})
        )


@pytest.fixture
def ledger(open_ledger):
    return open_ledger("default")


@pytest.fixture
def memory():
    """For tests of logic that no database has a part in."""
    with claimledger.open(":memory:", actor="tester") as opened:
        yield opened


@pytest.fixture
def clock(monkeypatch):
    """Sets the machine's clock and the server's, as the ledger sees them, and stops them there."""

    def set_to(iso):
        nanoseconds = int(datetime.fromisoformat(iso).timestamp()) * 10**9
        stopped = SimpleNamespace(time_ns=lambda: nanoseconds)
        monkeypatch.setattr("claimledger.ledger.log.positions.time", stopped)
        monkeypatch.setattr(
            "claimledger.ledger.log.positions._read_clock", lambda _: nanoseconds // 1000
        )

    return set_to
