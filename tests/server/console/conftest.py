import itertools
from types import SimpleNamespace

import pytest

import claimledger
from support.console import User
from support.servers import serving

_numbers = itertools.count()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    claimledger.keygen(folder / "audit.key", "bank.example")
    with serving(str(folder / "a.db"), key=folder / "audit.key") as running:
        yield running


@pytest.fixture
def desk(served):
    """A new `ledger` on the server, with two reviewers."""
    name = f"desk {next(_numbers)}"

    def user(actor, role="reviewer", **terms):
        return User(served, served.token(role, actor, ledgers=[name], **terms))

    with claimledger.open(served.db, name, actor="agent") as ledger:
        yield SimpleNamespace(ledger=ledger, user=user, mia=user("mia"), omar=user("omar"))
