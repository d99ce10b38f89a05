"""What a case's bundle holds, what it keeps back, and what its check refuses."""

import io
import json
import random
import re
from contextlib import nullcontext, suppress
from hashlib import sha256

import pytest

import claimledger
from claimledger import InputError, NotFoundError, VerificationError
from claimledger.ledger.log.passages import cut
from support import cases
from support.authority import Authority
from support.cases import ANA, CASE, CITED, FILING, K
from support.faults import forgeries
from support.faults.mutations import encoded, mutated_data, mutated_text
from support.loopback import serving
from support.stored import first_format


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    with claimledger.open(folder / "ledger.db", actor="tester") as ledger:
        made = cases.with_a_case(ledger, folder)
        ledger.export(folder / "log")
        made.log = list(map(json.loads, (folder / "log").read_text("utf-8").splitlines()))[1:]
        made.ledger = ledger
        yield made


@pytest.fixture
def bundled(case):
    """Makes a bundle and checks it. Gives its text too."""

    def make(ledger=case.ledger, reference=CASE, **options):
        file = io.BytesIO()
        made = ledger.bundle(path=file, key=case.key, reference=reference, **options)
        assert claimledger.verify_bundle(file.getvalue(), case.public) == made
        return made, file.getvalue().decode()

    return make


def kinds(bundle, *wanted):
    return [(it.kind, it.text) for it in bundle.entries if it.kind in wanted]


def test_a_case_has_its_reads_and_actions_and_what_they_rest_on(ledger, tmp_path):
    made = cases.with_a_case(ledger, tmp_path)
    bundle = ledger.bundle(reference=CASE, path=tmp_path / "case.json", key=made.key)
    assert claimledger.verify_bundle(tmp_path / "case.json", made.public) == bundle
    assert [it.operation for it in bundle.receipts] == ["get", "require", "why"]
    assert [it.result for it in bundle.receipts] == [
        ledger.replay(it.id).result for it in bundle.receipts
    ]
    # The blank is what another case did on this one's read.
    assert bundle.actions == (cases.ACTION, "", "wrote to her", "closed the file")
    assert kinds(bundle, "judgement", "ruling")[0] == ("judgement", "A trading name.")
    assert ("ruling", "The filing is signed.") in kinds(bundle, "ruling")
    assert {it.actor for it in bundle.entries} == {"tester"}
    assert (bundle.receipt, bundle.reference, bundle.withheld) == (None, CASE, False)
    text = (tmp_path / "case.json").read_text("utf-8")
    assert [it for it in cases.UNCITED if it not in text] == []
    assert [it for it in cases.OTHERS if it in text] == []


def test_a_read_rests_on_a_link_that_it_does_not_show_but_on_no_other(case, bundled):
    bundle, text = bundled(reference=None, receipt=case.shared)
    assert kinds(bundle, "judgement") == [("judgement", "A trading name.")]
    assert "Zed Quill" not in text
    assert (bundle.receipt, bundle.actions) == (case.shared, (cases.ACTION, "lent to Bo Lind"))


def test_an_approval_and_a_withdrawn_rival_are_in_it(open_ledger, bundled):
    ledger = open_ledger("default")
    ledger.define("ceo", cardinality="one", four_eyes=True)
    for name in ("Ben Ito", "Dana Royle", "Lev Marsh"):
        [claim] = ledger.claim(K, "ceo", name, source=name).claims
    ledger.retract(claim.id, reason="A typing slip.")
    ruling = ledger.decide(ledger.as_of().conflicts()[0], "Ben Ito", reason="Signed.").position
    open_ledger("default", actor="second").approve(ruling, reason="I agree.")
    ledger.as_of(reference=CASE).search("ceo of Kelpworks")
    ledger.revoke(ruling, reason="Too late to bear on the read.")
    bundle, _ = bundled(ledger)
    assert kinds(bundle, "ruling", "retraction") == [
        ("retraction", "A typing slip."),
        ("ruling", "Signed."),
        ("ruling", "I agree."),
    ]
    assert "second" in {it.actor for it in bundle.entries}


def test_what_a_restricted_read_could_not_see_is_not_in_it(memory, bundled):
    for name in ("Ben Ito", "Dana Royle"):
        memory.claim(K, "ceo", name, source=name)
    fraud = memory.within("fraud")
    fraud.decide(fraud.as_of().conflicts()[0], "Ben Ito", reason="She is under suspicion.")
    fraud.link("Dana Royle", K, reason="A front, under suspicion.")
    memory.within("user/ana").as_of(reference=CASE).get(K, "ceo")
    assert "suspicion" not in bundled(memory)[1]


def test_quotes_only_has_the_cited_passages_and_proves_them(case, bundled):
    bundle, text = bundled(quotes_only=True)
    assert [it for it in (*cases.UNCITED, *cases.OTHERS) if it in text] == []
    assert sha256(FILING.encode()).hexdigest() not in text
    assert CITED in text
    assert [it.unproved for it in bundle.receipts] == [(), (), ()]
    assert (bundle.discloses, bundle.originals) == ((), ())
    assert (bundle.withheld, bundle.erased) == (True, False)
    assert {"withheld": True} in bundle.receipts[-1].result["testimony"]
    [filing] = [it for it in case.log if it["kind"] == "source" and "filing" in it["body"]["text"]]
    assert [it["text"] for it in filing["parts"] if it["salt"] in text] == [f"{CITED} "]


TRIES = 120
SECRET = "we lost the Harlow account"
LIVES = f"{ANA} lives in Bristol"


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        (f"{LIVES}. {SECRET}.", True),
        (f"{SECRET} in the U.S. The firm is well. {LIVES}.", True),
        (f"Dr. {LIVES} with Mr. Ito, e.g. on weekdays. Then {SECRET}.", True),
        (f"**{LIVES}.**[1] Also {SECRET}.", True),
        (f"Sadly {SECRET} in the E.U. {LIVES}.", False),
        (f"It is with much regret that we must say that {SECRET}\n{LIVES}", False),
        (f"| {LIVES} | {SECRET} |\n| Bo Lind | well |", False),
    ],
)
def test_a_passage_that_holds_more_than_its_quote_is_withheld(memory, bundled, text, is_proved):
    memory.ingest(text, "note")
    memory.claim(ANA, "town", "Bristol", source="note", quote=LIVES)
    memory.as_of(reference=CASE).get(ANA, "town")
    bundle, written = bundled(memory, quotes_only=True)
    assert "Harlow" not in written
    assert bundle.receipts[0].unproved == (() if is_proved else (LIVES,))
    assert any("not that the source has them" in it for it in bundle.notes) != is_proved


def test_a_cell_is_proved_by_its_row_and_a_tools_field_alone(memory, bundled, tmp_path):
    (tmp_path / "wide.csv").write_text("name,city,pay\nAna Roe,Cork,91000\nBo Lind,Oslo,52000\n")
    (tmp_path / "noted.csv").write_text(f"name,bank,note\nAna Roe,Tain,{SECRET}\n")
    for name in ("wide.csv", "noted.csv"):
        memory.import_table(tmp_path / name, key="name")
    record = {"name": ANA, "email": "ana@x.example", "pin": "x4471x", "note": SECRET}
    asking = {"role": "user", "content": "Look up my account please."}
    memory.remember([asking, {"role": "tool", "content": json.dumps(record)}], user=ANA)
    for predicate in ("city", "bank", "email"):
        assert memory.as_of(reference=CASE).get(ANA, predicate).status == "supported"
    bundle, text = bundled(memory, quotes_only=True)
    assert [it for it in ("pay: 91000", "Bo Lind", "Harlow", "x4471x") if it in text] == [
        "pay: 91000"
    ]
    assert [it.unproved for it in bundle.receipts] == [(), ("Tain",), ()]
    assert re.search(r"whole row.*too: wide\.csv\.$", bundle.notes[0])


def test_an_action_that_bears_on_another_case_is_withheld(memory, bundled):
    ana, bo = memory.within("user/ana"), memory.within("user/bo")
    first, second = (ana.as_of(reference=CASE).get(ANA, it).receipt for it in ("age", "town"))
    loose, other = ana.get(ANA, "age").receipt, bo.get("Bo Lind", "age").receipt
    memory.record("wrote to her", receipts=[first, second])
    memory.record("reported Bo Lind", receipts=[first], reference="SAR-lind")
    memory.record("approved her, refused Bo Lind", receipts=[first, loose, other])
    for wanted, actions in [
        ({"reference": CASE}, ("wrote to her", "", "")),
        ({"reference": None, "receipt": first}, ("wrote to her", "", "")),
        ({"reference": None, "receipt": loose}, ("",)),
    ]:
        bundle, text = bundled(memory, **wanted)
        assert (bundle.actions, "Bo Lind" in text, "SAR-lind" in text) == (actions, False, False)
        assert re.match("The words of . actions? are withheld", *bundle.notes)


def test_a_read_of_whole_texts_is_withheld(memory, bundled):
    memory.ingest(FILING, "filing")
    memory.set_procedure("triage", f"Call first. Say that {SECRET}.")
    view = memory.as_of(reference=CASE)
    view.sources(), view.procedure("triage"), view.log()
    bundle, text = bundled(memory, quotes_only=True)
    assert [it for it in ("Harlow", "A recall", CITED) if it in text] == []
    assert bundle.receipts[1].result["withheld"] is True
    assert "Harlow" in bundled(memory)[1]


def test_a_first_format_text_is_left_out_and_its_quote_is_said_to_be_unproved(memory, bundled):
    with first_format():
        memory.ingest(FILING, "filing")
    receipt = memory.require(K, "ceo").receipt
    bundle, text = bundled(memory, None, receipt=receipt, quotes_only=True)
    assert ("A recall" in text, bundle.discloses) == (False, ())
    assert bundle.receipts[0].unproved == (CITED,)
    assert "format 1" in bundle.notes[0]


def test_erased_is_told_from_withheld(memory, bundled):
    memory.ingest(f"{CITED} {ANA} is on leave. A recall is being kept quiet.", "filing")
    memory.ingest(f"{ANA} lives in Bristol.", "form")
    memory.as_of(reference=CASE).get(ANA, "residence")
    memory.erase(entity=ANA, redact=True, reason="Zed Quill asked")
    memory.as_of(reference=CASE).get(K, "ceo")
    for quotes_only in (False, True):
        bundle, text = bundled(memory, quotes_only=quotes_only)
        sources = [(it.erased, it.withheld) for it in bundle.entries if it.kind == "source"]
        assert (sources, bundle.erased) == ([(True, quotes_only), (True, False)], True)
        assert [it for it in (ANA, "Zed Quill") if it in text] == []


def test_an_original_comes_out_unless_it_holds_other_sources(memory, case, bundled, tmp_path):
    memory.ingest_bytes(FILING.encode(), "../../filing.txt", keep_original=True)
    lines = [{"id": "a", "text": f"{LIVES}."}, {"id": "b", "text": "Bo Lind lives in Oslo."}]
    memory.ingest_bytes("\n".join(map(json.dumps, lines)).encode(), "a.jsonl", keep_original=True)
    view = memory.as_of(reference=CASE)
    assert view.get(K, "ceo").status == view.get(ANA, "residence").status == "supported"
    bundle, text = bundled(memory)
    assert bundle.originals == ("../../filing.txt",)
    claimledger.verify_bundle(text.encode(), case.public, extract=tmp_path / "out")
    [file] = (tmp_path / "out").iterdir()
    assert (file.name.endswith("-filing.txt"), file.read_bytes()) == (True, FILING.encode())


def test_each_kind_of_damage_is_refused(case, bundled):
    _, text = bundled()
    honest = cases.resigned(json.loads(text), case.log, case.key)
    assert claimledger.verify_bundle(json.dumps(honest).encode(), case.public).origin == "bank"
    for what, damaged, reason in cases.damaged(text, case.log, case.key):
        with pytest.raises((InputError, VerificationError)) as caught:
            claimledger.verify_bundle(damaged.encode(), case.public)
        assert re.search(reason, str(caught.value)), what


def test_nonsense_that_is_duly_signed_gives_only_our_own_errors(case, bundled):
    texts, chance, passed = [bundled()[1], bundled(quotes_only=True)[1]], random.Random(1), 0
    for _ in range(TRIES):
        bundle, way = json.loads(text := chance.choice(texts)), chance.random()
        if way < 0.7:
            lines = forgeries.forged_entries(chance, [it["entry"] for it in bundle["entries"]])
            bundle["entries"] = [{"entry": line} for line in lines]
            with suppress(UnicodeError):  # half a character has no hash
                text = json.dumps(cases.resigned(bundle, case.log, case.key))
        else:
            text = (
                json.dumps(mutated_data(chance, bundle))
                if way < 0.85
                else mutated_text(chance, texts)
            )
        with suppress(InputError, VerificationError):
            passed += bool(claimledger.verify_bundle(encoded(text), case.public).to_dict())
    assert 0 < passed < TRIES


def test_a_timestamp_outlives_the_key_and_an_erasure_and_dates_the_case(memory, case, tmp_path):
    memory.ingest(f"{CITED} {ANA} is on leave.", "filing")
    memory.as_of(reference=CASE).get(K, "ceo")
    authority = Authority(tmp_path / "authority")
    with serving(authority) as url:
        note = memory.checkpoint(case.key, timestamp=url)
        fresh = memory.bundle(reference=CASE, path=tmp_path / "a", key=case.key, timestamp=url)
    assert (fresh.existed_by, len(fresh.unchecked)) == (None, 1)
    public = claimledger.keygen(tmp_path / "new", "bank.example/kyc")
    memory.rotate_key(tmp_path / "new", old_key=case.key, checkpoint=note)
    memory.erase(entity=ANA, redact=True, reason="She asked.")
    signing = {"reference": CASE, "key": tmp_path / "new", "checkpoint": note}
    memory.bundle(path=tmp_path / "b", **signing)
    found = claimledger.verify_bundle(tmp_path / "b", public, authority=authority.root)
    before = memory.verify(checkpoint=note, key=case.public, authority=authority.root)
    assert (found.existed_by, found.position) == (before.existed_by, before.checkpoint)
    assert (found.existed_by is not None, found.erased) == (True, True)
    assert any("1 erasure came after the checkpoint" in it for it in found.notes)
    with_old = claimledger.verify_bundle(tmp_path / "b", case.public, authority=authority.root)
    assert (with_old.existed_by, public in with_old.notes[0]) == (found.existed_by, True)
    with pytest.raises(VerificationError, match="not by 2020"):
        claimledger.verify_bundle(
            tmp_path / "b", public, authority=authority.root, existed_by="2020-01-01"
        )
    memory.record("opened it again", reference=CASE)
    with pytest.raises(InputError, match="needs the action at entry"):
        memory.bundle(path=tmp_path / "c", **signing)
    with pytest.raises(VerificationError, match="checkpoint is not of the first"):
        case.ledger.bundle(path=tmp_path / "c", **signing)


def test_what_came_after_the_checkpoint_cannot_be_forged(memory, tmp_path):
    for key, text, reason in cases.after_the_checkpoint(memory, tmp_path):
        with pytest.raises(VerificationError, match=reason) if reason else nullcontext():
            assert claimledger.verify_bundle(text.encode(), key).erased


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ({"reference": "loan-88"}, NotFoundError, "no receipt or action has the reference"),
        ({}, InputError, "give a receipt or a reference"),
        ({"reference": CASE, "receipt": 1}, InputError, "give a receipt or a reference"),
        ({"reference": CASE, "quotes_only": "no"}, InputError, "use true or false"),
        ({"reference": CASE, "quote_only": True}, InputError, "no field 'quote_only'"),
    ],
)
def test_a_bad_request_writes_nothing(case, tmp_path, given, error, words):
    with pytest.raises(error, match=words):
        case.ledger.bundle(path=tmp_path / "case.json", key=case.key, **given)
    assert list(tmp_path.iterdir()) == []


def test_a_page_is_checked_as_its_bundle_and_can_be_written_afresh(case, tmp_path):
    page, again = tmp_path / "case.html", tmp_path / "again.html"
    assert case.ledger.report(page, reference=CASE, key=case.key, quotes_only=True).verified
    written = page.read_bytes()
    assert claimledger.verify_bundle(page, case.public).unchecked == ()
    page.write_bytes(written.replace(b"demand(await isIncluded", b"void (await isIncluded"))
    with pytest.raises(VerificationError, match="do not trust what it shows"):
        claimledger.verify_bundle(page, case.public)
    assert claimledger.verify_bundle(written.replace(b"\n", b"\r\n"), case.public).unchecked == ()
    [doubt] = claimledger.verify_bundle(page, case.public, page=again).unchecked
    assert ("the page that was received" in doubt, again.read_bytes()) == (True, written)
    assert case.ledger.report(page, reference=CASE).verified is None
    with pytest.raises(VerificationError, match="written with no key"):
        claimledger.verify_bundle(page, case.public)
    with pytest.raises(InputError, match="restricted"):
        case.ledger.within("user/bo").report(page, reference=CASE)
    with pytest.raises(InputError, match="quotes_only is for a case's page"):
        case.ledger.report(page, K, quotes_only=True)


@pytest.mark.parametrize(
    "passages",
    [
        ["i moved to leeds. ", "my pay is 90k! ", "ok then"],
        ["Orrin Inc. sells tea, cake etc. in the U.S. ", "The firm of J. Smith does not."],
        ["She said no. ", "Invoice No. 4 is due on 3 Jan. ", "Ana, of St. Albans, has it."],
        ["Hi. ", "**It is late.** ", "It is lost.[2] ", "'Ask Dr. Lee of Elm St.' ", "I will."],
        ['"Stop!" he said, at 9 a.m. on the day... or so.'],
    ],
)
def test_where_a_text_is_cut(passages):
    assert cut("".join(passages)) == passages
