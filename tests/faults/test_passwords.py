"""A database's password is never printed, however its URL is written or wherever it is put."""

import traceback

import pytest
from click.testing import CliRunner
from sqlalchemy import make_url

import claimledger
from claimledger.cli import main

SECRET = "hunter2"
# Each leads, if anywhere, to a socket that the test's own folder does not have.
LOCATIONS = [
    "postgresql://ana:hunter2@/bank?host={}",
    "postgresql://ana:x%40hunter2@/bank?host={}",
    "postgresql://ana:x@hunter2@/bank?host={}",
    "postgresql://ana:x/hunter2?#@/bank?host={}",
    "postgresql://ana:x hunter2@/bank?host={}",
    "postgresql://ana@/bank?host={}&password=hunter2",
    "postgresql://ana@/bank?host={}&password=x@hunter2",
    "postgresql://ana@/bank?host={}&pasword=hunter2",
    "postgresql://ana@/bank?host={}&sslpassword=hunter2",
    "postgresql://ana:hunter2/bank?host={}",
    "postgresql://ana:hunter2@/bank?host={}&port=many",
    "postgresql://ana:hunter2@/bank?host={}&connect_timeout=soon",
    "postgresql:/ana:hunter2@/bank?host={}",
    "postgres+nothing://ana:hunter2@/bank?host={}",
    "mysql://ana:hunter2@/bank?host={}",
    "sqlite://ana:hunter2@/no/such/folder{}",
    "host={} user=ana password=hunter2",
]


def printed(*arguments, **how):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **how).output


@pytest.fixture(autouse=True)
def folder(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(made := tmp_path_factory.mktemp("empty"))
    monkeypatch.delenv("CLAIMLEDGER_DB", raising=False)
    return made


@pytest.mark.parametrize("location", LOCATIONS)
def test_not_by_a_failure_to_open_nor_in_its_traceback(location, folder):
    location = location.format(folder)
    with pytest.raises(claimledger.Error) as failure:
        claimledger.open(location)
    assert SECRET not in "".join(traceback.format_exception(failure.value))
    output = printed("--db", location, "define", "p")
    assert output.startswith("error: ")
    assert SECRET not in output
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    "line", ["{}", "digest {}", "ingest {}", "restore {}", "verify --db={}", "--ledger {} digest"]
)
def test_not_when_the_url_is_put_in_the_wrong_place(line, folder):
    claimledger.open("claimledger.db").close()
    url = LOCATIONS[0].format(folder)
    assert SECRET not in printed(*line.format(url).split())


def test_not_by_the_help_when_it_is_in_the_environment(folder):
    assert SECRET not in printed("--help", env={"CLAIMLEDGER_DB": LOCATIONS[0].format(folder)})


def test_not_by_a_ledger_that_is_open_nor_when_the_server_refuses_it(own_db):
    url = make_url(own_db).set(password=SECRET).render_as_string(hide_password=False)
    assert SECRET in url
    with claimledger.open(url) as ledger:
        shown = [repr(ledger), repr(ledger.as_of())]
    shown += [printed("--db", url, *line.split()) for line in ("backup a", "--ledger b digest")]
    shown.append(printed("--db", url.replace("tester:", "stranger:"), "digest"))
    assert all(":***@" in each for each in shown[2:])
    assert SECRET not in "".join(shown)
