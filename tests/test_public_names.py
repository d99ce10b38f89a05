"""A public name is kept for good, and the references say what the code does."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from claimledger.cli import main
from docs import reference

REMEDY = "run `python -m docs.reference`"


@pytest.fixture(scope="module")
def names():
    return reference.public_names()


def test_no_public_name_is_lost_or_changed(names):
    # An argument that was required may become optional.
    kept = names | {name.replace("=...)", ")") for name in names}
    assert sorted(reference.pinned() - kept) == [], "put it back: someone's program uses it"


def test_every_public_name_is_pinned(names):
    assert sorted(names - reference.pinned()) == [], f"if it is to be kept for good, {REMEDY}"


def test_the_references_are_current():
    stale = [
        path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], REMEDY


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("verif", "verify verify-bundle verify-proof"), ("get --kn", "--known-at")],
)
def test_bash_completes_commands_and_flags(typed, offered):
    script = CliRunner().invoke(main, ["completion", "bash"]).stdout
    press_tab = f"""
        COMP_WORDS=(claimledger {typed}) COMP_CWORD={len(typed.split())}
        $(complete -p claimledger | sed -E 's/.*-F ([^ ]+).*/\\1/') claimledger
        echo "${{COMPREPLY[*]}}"
    """
    environment = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    environment["PYTHONPATH"] = str(Path(__file__).parents[1])
    shell = subprocess.run(
        ["bash", "-c", script + press_tab], env=environment, capture_output=True, text=True
    )
    assert shell.stdout.strip() == offered, shell.stderr
