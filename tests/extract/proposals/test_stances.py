"""`propose` reads denials and hedges as the rules do, and also in wording that no rule knows."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import claimledger
from claimledger import InputError
from claimledger.model.reserved import RESERVED_PREDICATES
from support.sentences import examples, recombined

FORMS = {
    "stated": {},
    "negated": {"negated": True},
    "hedged": {"modality": "hedged"},
    "negated hedged": {"negated": True, "modality": "hedged"},
    "past": {"modality": "past"},
}


@pytest.fixture(scope="module")
def shared():
    with claimledger.open(":memory:") as ledger:
        yield ledger


def refusal(ledger, text, subject, predicate, value, **details):
    """Why it is refused, or None. The quote is the value alone."""
    try:
        ledger.propose(subject, predicate, value, source=text, quote=value, **details)
    except InputError as error:
        return str(error)
    return None


def labelled(name):
    lines = (Path(__file__).parent / name).read_text("utf-8")
    for label, block in re.findall(r"^\[(.+)\]\n((?:.+\n)+)", lines, re.MULTILINE):
        for line in block.splitlines():
            value = (re.search("{(.*)}", line) or re.search("(?i)(leeds)", line))[1]
            text = re.sub("[{}]", "", line).replace("¶", "\n")
            yield pytest.param(label, text, value, id=f"{label}: {line}")


@pytest.mark.parametrize(("label", "text", "value"), list(labelled("proposals.txt")))
def test_wording_that_no_rule_need_know(shared, label, text, value):
    shared.ingest(text, text, time="2025-04-02", speaker="Ana Roe")
    said = (shared, text, "Ana Roe", "linked_to", value)
    if label in FORMS:
        assert refusal(*said, **FORMS[label]) is None
    if label != "stated":
        assert "does not support" in refusal(*said)


@pytest.mark.parametrize(("label", "line", "value"), list(labelled("subjects.txt")))
def test_a_plain_fact_is_accepted_only_as_it_stands(shared, label, line, value):
    subject, text = line.split(": ", 1)
    shared.ingest(text, text, time="2025-04-02", speaker="Ana Roe")
    said = (shared, text, subject, "linked_to", value)
    if label in FORMS:
        assert refusal(*said, **FORMS[label]) is None
    opposite = FORMS["negated" if label == "stated" else "stated"]
    assert "does not support" in refusal(*said, **opposite)


def test_a_denial_of_another_verb_does_not_deny_what_a_rule_read(shared):
    text = "I live in Leeds, which I don't like."
    shared.ingest(text, text, speaker="Ana Roe")
    assert "does not deny" in refusal(shared, text, "Ana Roe", "residence", "Leeds", negated=True)


@pytest.mark.parametrize("text", [text for text, _ in examples("scope")])
def test_a_claim_is_accepted_only_as_firmly_as_the_rules_read_it(shared, text):
    claims = shared.ingest(text, text, time="2025-04-10", speaker="Tor Aasen").claims
    # What the rules read under a later built-in name has no bearing on a caller's proposal.
    claims = [claim for claim in claims if claim.predicate in RESERVED_PREDICATES]
    assert claims
    for claim in claims:
        said = (shared, text, claim.subject, claim.predicate, claim.value)
        assert refusal(*said, negated=claim.negated, modality=claim.modality) is None
        is_plain = claim.modality == "stated" and not claim.negated
        assert (refusal(*said) is None) == is_plain


ANA, LEV, TOR = "Ana Roe", "Lev Marsh", "Tor Aasen"
# The traps of scope, by how each starts. The others turn on what a predicate or a name means.
TRAPS = {
    "My sister lives": (TOR, "residence", "Cork"),
    "Lev said": (TOR, "residence", "Riga"),
    "I don't think": (LEV, "residence", "Riga"),
    "There is no evidence": (LEV, "employer", "Norvane"),
    "Please confirm": (ANA, "residence", "Leeds"),
    "Ana Roe lives in Leeds if": (ANA, "residence", "Leeds"),
    "Should Ana Roe": (ANA, "residence", "Leeds"),
    "I wish": (TOR, "residence", "Paris"),
    "Ana Roe doesn't work": (ANA, "employer", "Kelpworks Ltd"),
    "Ana Roe hasn't lived": (ANA, "residence", "Leeds"),
    "I don't just": (TOR, "employer", "Norvane"),
    "Ana Roe was born in 1985 or": (ANA, "date_of_birth", "1985"),
    "Ana Roe and Lev Marsh live": (ANA, "residence", "York"),
    "TODO": (ANA, "residence", "Leeds"),
    "I almost": (TOR, "residence", "Paris"),
    "The brother of": (LEV, "residence", "Riga"),
    "Ana Roe lives in York or": (ANA, "residence", "York"),
    "Ana Roe lived in Leeds from": (ANA, "residence", "Leeds"),
    "Reports that": ("Kelpworks Ltd", "ceo", "Dana Royle"),
    "Lev Marsh lives in Riga, but": (LEV, "residence", "Riga"),
    "```": (ANA, "residence", "Leeds"),
}


@pytest.mark.parametrize("start", TRAPS)
def test_a_trap_gives_no_claim_to_either_caller(shared, start):
    [text] = [text for text, _ in examples("traps") if text.startswith(start)]
    assert not shared.ingest(text, text, time="2025-04-10", speaker=TOR).claims
    for negated in (False, True):
        assert "does not support" in refusal(shared, text, *TRAPS[start], negated=negated)


def test_no_text_breaks_the_check(memory):
    random, accepted = Random(0), 0
    for number in range(300):
        text = recombined(random)
        subject, value = random.choices(re.findall(r"\w+(?: \w+)?", text) or ["none"], k=2)
        memory.ingest(text, f"{number}")
        with suppress(InputError):
            accepted += memory.propose(subject, "p", value, source=f"{number}", quote=value).added
    assert 0 < accepted < 300


def test_a_source_withdrawn_during_the_check_supports_nothing(ledger, open_ledger, monkeypatch):
    from claimledger.extract.proposals import support

    ledger.ingest("Ana Roe is settled in Leeds.", "note")
    other, check = open_ledger("default"), support.check_support

    def check_and_withdraw(*given):
        check(*given)
        other.retract(source="note", reason="forged")

    monkeypatch.setattr(support, "check_support", check_and_withdraw)
    with pytest.raises(claimledger.NotFoundError):
        ledger.propose("Ana Roe", "residence", "Leeds", source="note", quote="Leeds")


# As spaCy starts to load, it tries for the writer lock with no patience.
PROBE = """
import sqlite3, sys
import claimledger
from claimledger.integrations.mcp.terms import Terms
from claimledger.integrations.mcp.writes import Writes

class Probe:
    def find_spec(self, name, *_):
        if name == "spacy":
            other = sqlite3.connect(sys.argv[1], timeout=0)
            other.execute("BEGIN IMMEDIATE")
            other.close()
            print("free")

sys.meta_path.insert(0, Probe())
with claimledger.open(sys.argv[1]) as ledger:
    tools = Writes(lambda: Terms(ledger, "m", trust=5))
    call = ledger.propose if sys.argv[2] == "library" else tools.claim
    call("Ana Roe", "residence", "Leeds", source="note", quote="Leeds")
"""


@pytest.mark.parametrize("caller", ["library", "mcp"])
def test_spacy_loads_with_no_writer_lock_held(tmp_path, caller):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.ingest("Ana Roe is settled in Leeds.", "note")
    command = [sys.executable, "-c", PROBE, tmp_path / "a.db", caller]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "free\n"), done.stderr
