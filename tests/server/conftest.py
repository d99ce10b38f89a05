from types import SimpleNamespace

import pytest

import claimledger
from support import routes
from support.servers import serving


@pytest.fixture(scope="session")
def tenants(tmp_path_factory):
    """The database of `support.routes`, to be copied, with the routes' arguments and a key."""
    folder = tmp_path_factory.mktemp("tenants")
    public = claimledger.keygen(folder / "audit.key", "bank.example")
    arguments = routes.build(folder / "built.db")
    return SimpleNamespace(
        db=folder / "built.db", arguments=arguments, key=folder / "audit.key", public=public
    )


@pytest.fixture
def full(tenants, tmp_path):
    """A server on a copy of that database."""
    with serving(routes.copy(tenants.db, tmp_path / "copy.db"), key=tenants.key) as served:
        yield served
