"""The commands that a conflict or a gap suggests can be run as they are printed."""

import shlex
from html import unescape
from pathlib import Path

import pytest


def suggested(output):
    lines = (line.strip() for line in output.splitlines())
    return [line for line in lines if line.startswith("claimledger ")]


@pytest.mark.parametrize(
    "names",
    [
        ("Ivo C. Marsh", "Mr. Marsh"),
        (
            '-Tarn "$HOME" Rope and Cable Works of the North',
            '-Tarn "$HOME" Rope and Cable Works of the North, Inc.',
        ),
    ],
)
def test_the_link_closes_the_conflict(run, names):
    for source, name in enumerate(names):
        run(["claim", "--source", str(source), "--", "Wexo Inc", "cfo", name])
    [command] = suggested(run("conflicts").stdout)
    for line in ("get 'Wexo Inc' cfo", "gaps", "show 'Wexo Inc'"):
        assert suggested(run(line).stdout) == [command]
    assert run("require 'Wexo Inc' cfo", 1).stderr.endswith(f"if so, run: {command}\n")
    run("report -o page.html")
    assert command in unescape(Path("page.html").read_text("utf-8"))
    run(shlex.split(command)[1:])
    assert run("require 'Wexo Inc' cfo").stdout.strip() in names


def test_the_definition_opens_the_conflict(run):
    run("claim 'Ana Roe' 'net pay' £2,100 --source payslip")
    run("claim 'Ana Roe' 'net pay' £2,900 --source form")
    [command] = suggested(run("gaps").stdout)
    assert command == "claimledger define 'net pay' --cardinality one --type money"
    run(shlex.split(command)[1:])
    assert run("get 'Ana Roe' 'net pay'").stdout.startswith("Ana Roe, net pay: contested")
    assert suggested(run("gaps").stdout) == []
