"""A case's page, checked by its own script in headless Chromium."""

import io
import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import claimledger
from claimledger.cli import main
from support import cases
from support.cases import CASE, CITED, FILING
from support.stored import INDEXED, expected
from support.witness import ML_DSA, Witness

SETTLED = "#verdict:not([data-state=checking])"


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    with claimledger.open(folder / "ledger.db", actor="tester") as ledger:
        made = cases.with_a_case(ledger, folder)
        made.ledger, made.page, made.log = ledger, folder / "case.html", folder / "log"
        ledger.report(made.page, reference=CASE, key=made.key, quotes_only=True)
        ledger.bundle(reference=CASE, path=(whole := io.BytesIO()), key=made.key)
        ledger.export(made.log)
        made.whole = whole.getvalue().decode()
        yield made


def verdict(page):
    """The state, its words, and all that is shown of the case."""
    found = page.wait_for_selector(SETTLED)
    return found.get_attribute("data-state"), found.inner_text(), page.inner_text("#case")


def verify(page, key, text=None):
    """Press the button, with this key, and with this text as another file."""
    page.evaluate(
        """([key, text]) => {
          document.getElementById("key").value = key;
          const chosen = new DataTransfer();
          if (text !== null) chosen.items.add(new File([text], "other"));
          document.getElementById("file").files = chosen.files;
          document.getElementById("verify").click();
        }""",
        [key, text],
    )
    return verdict(page)


def test_nothing_shows_until_the_right_key_is_pasted(case, visit, tmp_path):
    page = visit(case.page, viewport={"width": 360, "height": 700})
    assert verdict(page)[::2] == ("unchecked", "")
    assert CASE not in page.inner_text("body")
    page.fill("#key", f" {case.public} ")
    page.click("#verify")
    state, _, shown = verdict(page)
    assert (state, page.inner_text("h1")) == ("passed", f"Case {CASE}")
    for words in ("Returned: Bristol", "approved </script><b>the loan⟨U+202E⟩", "9999-01-01"):
        assert words in shown
    assert "The filing is signed." in shown
    assert page.locator("mark").all_inner_texts() == [CITED, "i moved to Bristol in March 2025."]
    assert page.locator(".unproved, .gap.erased").count() == 0
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    page.type("#key", "x")
    assert verdict(page)[::2] == ("unchecked", "")
    state, said, shown = verify(page, claimledger.keygen(tmp_path / "other", "bank.example/kyc"))
    assert (state, "not signed by this key" in said, shown) == ("failed", True, "")


def test_a_quote_that_is_changed_in_the_page_fails(case, visit, tmp_path):
    changed = case.page.read_text("utf-8").replace(CITED, CITED.replace("Ito", "Abe"))
    (tmp_path / "changed.html").write_text(changed, "utf-8")
    page = visit(tmp_path / "changed.html")
    state, said, shown = verify(page, case.public)
    assert (state, "does not match its commitments" in said, shown) == ("failed", True, "")
    # A page that is trusted checks one that is not.
    assert verify(page, case.public, case.page.read_text("utf-8"))[0] == "passed"


def test_it_refuses_all_that_python_does_and_for_the_same_reason(case, visit, memory, tmp_path):
    page = visit(case.page)
    for key, text, reason in cases.after_the_checkpoint(memory, tmp_path):
        state, said, _ = verify(page, key, text)
        assert (state, "want of a key" in said) == ("failed" if reason else "passed", False)
        assert re.search(reason or "1 erasure came after the checkpoint", said)
    log = list(map(json.loads, case.log.read_text("utf-8").splitlines()))[1:]
    for what, damaged, reason in cases.damaged(case.whole, log, case.key):
        state, said, shown = verify(page, case.public, damaged)
        assert (state, shown) == ("failed", ""), what
        assert re.search(reason, said, re.IGNORECASE), what
    # A time that a double cannot hold, which must be hashed as it is written.
    bundle = json.loads(case.whole)
    cases.of_kind(bundle, "action")[0]["entry"]["recorded_at"] = 2**53 + 1
    far = json.dumps(cases.resigned(bundle, log, case.key))
    assert claimledger.verify_bundle(far.encode(), case.public).reference == CASE
    assert verify(page, case.public, far)[0] == "passed"
    assert verify(page, case.public, far.replace(str(2**53 + 1), str(2**53)))[0] == "failed"


def test_it_gives_the_original_and_checks_witnesses_and_old_bundles(case, visit):
    page = visit(case.page)
    bundle, witness = json.loads(case.whole), Witness("witness.example")
    witness.clock = lambda: 4_000_000_000
    text = bundle["checkpoint"].partition("\n\n")[0] + "\n"
    bundle["checkpoint"] += witness.cosignature(text) + "— rfc3161 AAAAAAAA\n"
    state, said, _ = verify(page, case.public, cosigned := json.dumps(bundle))
    assert (state, "existed by" in said) == ("passed", False)
    assert re.search("Not checked: its RFC 3161.*name of witness.example", said, re.DOTALL)
    with page.expect_download() as download:
        page.click("a[download]")
    assert download.value.path().read_bytes() == FILING.encode()

    page.click("#check summary")
    page.fill("#witnesses", witness.key)
    assert "It existed by 2096-10-02 07:06:40Z" in verify(page, case.public, cosigned)[1]
    assert "lacks the cosignature" in verify(page, case.public)[1]
    for clock, signed, reason in [(1, text, "dated after"), (4e9, f"x{text}", "did not sign")]:
        witness.clock, bundle = lambda clock=clock: clock, json.loads(case.whole)
        bundle["checkpoint"] += witness.cosignature(signed)
        assert reason in verify(page, case.public, json.dumps(bundle))[1]
    bundle["checkpoint"] += witness.cosignature(text)
    assert verify(page, case.public, json.dumps(bundle))[0] == "passed"
    page.fill("#witnesses", Witness("witness.example", ML_DSA).key)
    assert "with verify-bundle" in verify(page, case.public, cosigned)[1]

    page.fill("#witnesses", "")
    released = (INDEXED / "bundle.json").read_text("utf-8")
    state, _, shown = verify(page, expected(INDEXED)["key"], released)
    assert (state, "wrote to her" in shown, "has no seal" in shown) == ("passed", True, True)


def test_an_unsigned_page_can_be_read_and_never_passes(case, visit, tmp_path):
    case.ledger.report(tmp_path / "draft.html", reference=CASE)
    page = visit(tmp_path / "draft.html")
    state, said, shown = verdict(page)
    assert (state, "proves nothing" in said, "Bristol" in shown) == ("unsigned", True, True)
    assert verify(page, case.public)[::2] == ("failed", "")


def test_a_corrected_claim_verifies(case, visit, memory, tmp_path):
    [claim] = memory.ingest("Ana Roe lives in Cork.", "call").claims
    memory.correct(claim.id, value="Bonn", reason="misheard")
    memory.get("Ana Roe", "residence", reference=CASE)
    memory.report(tmp_path / "case.html", reference=CASE, key=case.key, quotes_only=True)
    state, _, shown = verify(visit(tmp_path / "case.html"), case.public)
    assert (state, "Bonn" in shown) == ("passed", True)


def test_a_qualifier_or_a_tag_is_never_taken_for_a_citation(case, visit, memory, tmp_path):
    theirs = {"source_id": "crm-7", "quote": "£40", "text": "a note"}
    memory.claim("Ana Roe", "fee", "waived", source="crm", qualifiers=theirs)
    memory.ingest("The fee is waived.", "terms", tags=theirs)
    view = memory.as_of(reference=CASE)
    view.get("Ana Roe", "fee"), view.sources(), view.log(), view.search("fee", tags=theirs)
    memory.as_of(reference=CASE).receipts()
    memory.report(tmp_path / "case.html", reference=CASE, key=case.key)
    assert verify(visit(tmp_path / "case.html"), case.public)[0] == "passed"


def test_the_manuals_examination_ends_in_a_verified_page(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLAIMLEDGER_DB", raising=False)
    manual = (Path(__file__).parents[2] / "docs" / "compliance.md").read_text("utf-8")
    steps = manual.partition("$ grep")[0].replace("\\\n", "")
    for step in re.findall(r"^\$ (.*)", steps, re.MULTILINE):
        command, _, file = step.partition(" > ")
        program, *words = shlex.split(command)
        printed = words[0] if program == "echo" else CliRunner().invoke(main, words).stdout
        if file:
            Path(file).write_text(printed, "utf-8")
    page = visit(tmp_path / "loan-881.html")
    state, _, shown = verify(page, Path("audit.key.pub").read_text())
    assert (state, "approved the loan" in shown) == ("passed", True)
    assert page.locator("mark").all_inner_texts() == [
        "Imara Doyle moved to Bristol on 15 March 2025."
    ]
