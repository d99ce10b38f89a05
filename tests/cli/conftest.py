import shlex

import pytest
from click.testing import CliRunner

from claimledger.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("CLAIMLEDGER_ACTOR", "tester")
    for name in ("CLAIMLEDGER_DB", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def invoke(line, code=0):
        arguments = shlex.split(line) if isinstance(line, str) else line
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def story(run, tmp_path, monkeypatch):
    """The demo's ledger, in the current folder."""
    run("demo --keep story")
    monkeypatch.chdir(tmp_path / "story")
