from contextlib import ExitStack

import pytest

import claimledger
from support.authority import Authority
from support.loopback import confined, serving


@pytest.fixture(autouse=True)
def loopback_only():
    with confined():
        yield


@pytest.fixture
def key(tmp_path):
    """A private key's file. `public` is its public key."""
    claimledger.keygen(tmp_path / "audit.key", "bank.example/kyc")
    return tmp_path / "audit.key"


@pytest.fixture
def public(key):
    return key.with_name("audit.key.pub").read_text().strip()


@pytest.fixture
def written(memory):
    memory.claim("Kelp Ltd", "ceo", "Ada Roe", source="registry")
    return memory


@pytest.fixture
def checked(written, public):
    """Verifies a checkpoint of `written`, but not the entries under it, which takes longer."""
    return lambda note, **options: written.verify(since=note, key=public, **options)


@pytest.fixture
def serve():
    """Serves a function on loopback until the test ends, and gives its URL."""
    with ExitStack() as stack:
        yield lambda answer: stack.enter_context(serving(answer))


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")
