"""No command prints a control character raw. Its arguments are worked out, so none is missed."""

import json
import re
import shutil

import click
import pytest
from click.testing import CliRunner

import claimledger
from claimledger.cli import main
from support.packs import LENDING

# Sets the title, clears the screen, rubs out, rings, and writes from right to left.
ODD = "\x1b]0;x\x07\x1b[2J\x08\x7f\x9b\u202e"
RAW = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
FIRM, OWNER, BOSS, SOURCE, NOTE = (f"{it}{ODD}" for it in ("Kelp", "Norvane", "boss", "src", "n"))
FORMS = ["--json", "--csv", "--prompt", "--explain", "--dry-run", "--duplicates", "--all"]
# They show no text of a user's, and would be slow or would serve for ever.
LEFT_OUT = {"demo", "embed", "mcp", "serve"}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A folder with files and a ledger that are odd all through, and arguments by name."""
    folder = tmp_path_factory.mktemp("odd")
    text = f"{ODD} Ana Roe lives in Cork {ODD}.\r{ODD} Lev Marsh works at Kelp Ltd."
    lines = [{"id": NOTE, "text": text, ODD: 1}, {"id": ODD, "text": "x", "time": ODD}]
    (folder / f"{ODD}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (folder / f"{ODD}.csv").write_text(f"subject,predicate,value,valid_from\nK,p,v,\nK,p,v,{ODD}")
    (folder / "pack.toml").write_text(LENDING + f'{json.dumps(ODD)} = ["A -> $1"]\n')
    claimledger.keygen(folder / "key", "bank")
    with claimledger.open(folder / "claimledger.db", actor=ODD) as ledger:
        labels = dict.fromkeys(["title", "speaker", "thread", "retention"], f"L{ODD}")
        ledger.ingest(text, NOTE, **labels)
        ledger.define(BOSS, cardinality="one", policy="precedence", precedence=[SOURCE])
        about = {"source": SOURCE, "qualifiers": {ODD: ODD}}
        [claim] = ledger.claim(claimledger.Entity(FIRM, ODD), BOSS, OWNER, **about).claims
        ledger.claim(FIRM, BOSS, f"Tor{ODD}", source=NOTE)
        ledger.claim(OWNER, "owns", FIRM, source=SOURCE)
        ledger.claim(f"{OWNER} Ltd", "owns", f"Rye{ODD}", source=SOURCE)
        ledger.retract(ledger.claim(FIRM, BOSS, f"Ila{ODD}", **about).claims[0].id, reason=ODD)
        [conflict] = ledger.as_of().conflicts()
        ruling = ledger.decide(conflict, OWNER, reason=ODD).position
        ledger.distinguish(FIRM, OWNER, reason=ODD)
        hold = ledger.hold(source=SOURCE, reason=ODD).position
        receipt = ledger.as_of(reference=ODD).search(f"Kelp Cork {ODD}").receipt
        ledger.record(ODD, receipts=[receipt], reference=ODD)
        ledger.bundle(receipt, folder / "bundle", key=folder / "key")
        ledger.export(folder / "log")
    return folder, {
        **dict.fromkeys(["subject", "name", "start", "one"], FIRM),
        **dict.fromkeys(["end", "other", "winner", "value"], OWNER),
        **dict.fromkeys(["receipt", "what"], receipt),
        "predicate": BOSS,
        "conflict_id": conflict.id,
        "ruling": ruling,
        "number": hold,
        "paths": f"{ODD}.jsonl",
        "packs": "pack.toml",
        "key": "key",
        "query": "Kelp Cork",
        "pattern": f"?a '{BOSS}' ?b",
        "import": [f"{ODD}.csv"],
        "retract": [claim.id, "--reason", ODD],
        "erase": ["--source", NOTE, "--reason", ODD, "--yes"],
        "why": [FIRM, BOSS],
        "link": [OWNER, f"Rye{ODD}", "--reason", ODD],
        "diff": ["--since-position", 0],
        "rules test": ["pack.toml"],
        "verify-bundle": ["bundle", "--key", "key.pub"],
        "restore": ["log"],
    }


def commands(group=main, path=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path}{name} ")
        elif name not in LEFT_OUT:
            yield pytest.param(path + name, command, id=path + name)


def required(command, known):
    for each in filter(lambda it: it.required, command.params):
        yield from each.opts[-1:] if isinstance(each, click.Option) else ()
        yield known.get(each.name, ODD)


def printed(*arguments):
    # With colour, click lets through what it would strip from a pipe.
    ran = CliRunner().invoke(main, list(map(str, arguments)), color=True, catch_exceptions=False)
    return (ran.stdout_bytes + ran.stderr_bytes).decode()


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_nothing_in_a_ledger_a_file_or_an_argument_gets_out_raw(
    name, command, prepared, tmp_path, monkeypatch
):
    folder, known = prepared
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    for variable in ("CLAIMLEDGER_DB", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(variable, raising=False)
    own = known.get(name)
    arguments = own if isinstance(own, list) else list(required(command, known))
    forms = [[form] for form in FORMS if any(form in each.opts for each in command.params)]
    for form in [[], *forms, [ODD, ODD, ODD], [f"--{ODD}"]]:
        assert not RAW.findall(output := printed(*name.split(), *arguments, *form)), output


def test_they_are_shown_as_escapes_and_json_gives_them_back(prepared):
    db = ["--db", prepared[0] / "claimledger.db"]
    assert r"Norvane\x1b]0;x\x07\x1b[2J\x08\x7f\x9b\u202e" in printed(*db, "get", FIRM, BOSS)
    assert json.loads(printed(*db, "get", FIRM, BOSS, "--json"))["predicate"] == BOSS
