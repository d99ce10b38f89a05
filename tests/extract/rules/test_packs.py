"""Adopting and dropping rule packs, and trying them without a write."""

import io

import pytest

import claimledger
from claimledger import InputError, NotFoundError, extract
from claimledger.services.ingest.workers import BatchExtraction
from support.files import sample
from support.packs import CAPS, GRANT, LENDING, held, pack


def test_an_adopted_pack_is_logged_and_reads_new_sources(ledger, open_ledger):
    ledger.ingest(GRANT, "before")
    before = ledger.as_of()
    assert not ledger.adopt_rules(pack()).duplicate
    [claim] = open_ledger("default").ingest(GRANT, "after").claims
    assert (claim.value, claim.value_type, claim.rule) == ("$900", "money", "credit_limit.granted")
    [adopted] = ledger.as_of().rules()
    assert (adopted.name, adopted.text, adopted.actor) == ("lending", LENDING, "tester")
    assert adopted.predicates == ("credit_limit",)
    assert not before.rules()
    assert not open_ledger("another").ingest(GRANT, "after").claims
    assert ledger.adopt_rules(pack()).duplicate
    ledger.verify()


def test_its_predicates_are_defined_for_calls_too(memory):
    memory.adopt_rules(pack())
    memory.claim("Ana Roe", "credit_limit", "$900", source="a")
    memory.claim("Ana Roe", "credit_limit", "$950", source="b")
    contested = memory.as_of()
    with pytest.raises(InputError):
        memory.claim("Ana Roe", "credit_limit", "plenty", source="c")
    memory.adopt_rules(pack(LENDING, ('"one"', '"many"')))
    assert memory.get("Ana Roe", "credit_limit").status == "supported"
    assert contested.get("Ana Roe", "credit_limit").status == "contested"


def test_a_definition_made_by_a_call_stands(memory):
    memory.define("credit_limit", cardinality="many")
    memory.adopt_rules(pack())
    memory.claim_many(
        [{"subject": "K", "predicate": "credit_limit", "value": it} for it in ("$1", "$2")],
        source="a",
    )
    assert memory.get("K", "credit_limit").status == "supported"


@pytest.mark.parametrize(
    "prepare",
    [
        lambda ledger: ledger.define("credit_limit", value_type="text"),
        lambda ledger: ledger.claim("K", "credit_limit", 900, source="a"),
    ],
)
def test_values_that_could_never_be_compared_are_refused(memory, prepare):
    position = prepare(memory).position
    with pytest.raises(InputError, match=r"the pack:3: .*credit_limit.* of type"):
        memory.adopt_rules(pack())
    assert memory.position == position


def test_the_digest_has_the_rules_but_not_their_comments_or_order(open_ledger):
    def digest(*adoptions):
        ledger = open_ledger()
        for packs in adoptions:
            ledger.adopt_rules(*packs)
        ledger.ingest("Norvane Ltd is capped at $50.", "note")
        return ledger.as_of().digest()

    other = 'name = "other"\n[names]\norg = ["Zed"]\n'
    both = digest([pack()], [pack(CAPS)], [pack(other)])
    assert both == digest([pack(other)], [pack(CAPS), pack(f"# Ours.\n{LENDING}")])
    assert both != digest([pack(CAPS), pack(LENDING, ("granted a", "given a")), pack(other)])


def test_a_pack_cannot_be_left_without_what_it_builds_on(memory):
    with pytest.raises(InputError, match="the pack:3: credit_limit is new"):
        memory.adopt_rules(pack(CAPS))
    memory.adopt_rules(pack(CAPS), pack())
    with pytest.raises(InputError, match=r"drop that as well.*the adopted pack caps:3"):
        memory.drop_rules("lending")
    with pytest.raises(InputError, match="the adopted pack caps:3"):
        memory.adopt_rules(pack(LENDING, ("credit_limit", "overdraft")))
    adopted = memory.as_of()
    memory.drop_rules("lending", "caps")
    assert [each.name for each in adopted.rules()] == ["caps", "lending"]
    assert not memory.as_of().rules()
    assert not memory.ingest(GRANT, "note").claims
    with pytest.raises(NotFoundError, match="no pack named 'caps'"):
        memory.drop_rules("caps")


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (('"money"', "money"), 5),
        (('"money"', '"cash"'), 5),
        (("event", "evnt"), 9),
        (("{value}", "{valu}"), 10),
    ],
)
def test_a_mistake_names_its_file_and_line(memory, tmp_path, change, line):
    file = tmp_path / "lending.toml"
    file.write_text(pack(LENDING, change).read())
    for use in (memory.adopt_rules, claimledger.check_rules):
        with pytest.raises(InputError, match=rf"lending\.toml:{line}: "):
            use(file)
    assert memory.position == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pack_saved_on_windows_is_the_same_pack(memory, encoding):
    memory.adopt_rules(pack())
    assert memory.adopt_rules(io.BytesIO(LENDING.replace("\n", "\r\n").encode(encoding))).duplicate


def test_packs_survive_export_and_their_list_replays(ledger, tmp_path):
    ledger.adopt_rules(pack())
    receipt = ledger.as_of(receipts=True).rules().receipt
    ledger.export(tmp_path / "all.jsonl")
    claimledger.restore(tmp_path / "all.jsonl", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        assert copy.as_of().digest() == ledger.as_of().digest()
        assert copy.ingest(GRANT, "note").claims
        copy.drop_rules("lending")
        assert copy.replay(receipt).matches


def test_a_pack_adopted_during_an_ingest_is_the_one_that_reads(memory, monkeypatch):
    gather = BatchExtraction.gather

    def gather_and_adopt(extraction):
        gather(extraction)
        memory.adopt_rules(pack())

    monkeypatch.setattr(BatchExtraction, "gather", gather_and_adopt)
    memory.ingest(GRANT, "note")
    assert held(memory.as_of(), "credit_limit") == {("Kelpworks Ltd", "$900")}


def test_examples_are_run_with_no_ledger():
    assert claimledger.check_rules(pack()).failed == ()
    report = claimledger.check_rules(pack(LENDING, ("-> $900", "-> $950")), pack(CAPS))
    [failed] = report.failed
    assert (failed.place, failed.text) == ("the pack:13", GRANT)
    assert failed.missing == ("Kelpworks Ltd -> $950 from 2024-05",)
    assert failed.unexpected == ("Kelpworks Ltd -> $900 from 2024-05",)
    assert (report.packs, report.examples) == (("lending", "caps"), 1)


WRONG = ("-> $900", "-> $950")
# Its example passes only where no other pack reads "capped at".
STRICT = LENDING + '"Norvane Ltd is capped at $50." = []\n'


def test_a_pack_whose_example_fails_is_not_adopted(ledger, tmp_path):
    file = tmp_path / "lending.toml"
    file.write_text(pack(LENDING, WRONG).read() + '"It rained." = ["Rain -> $1"]\n')
    with pytest.raises(InputError) as refusal:
        ledger.adopt_rules(pack(CAPS), file)
    first, second = claimledger.check_rules(file).failed
    for part in (first.place, first.text, *first.missing, *first.unexpected, second.place):
        assert part in str(refusal.value)
    assert ledger.position == 0


def test_examples_are_judged_beside_the_adopted_packs(memory):
    memory.adopt_rules(pack())
    example = '"Norvane Ltd is capped at $50." = ["Norvane Ltd -> $50"]'
    memory.adopt_rules(pack(f"{CAPS}[predicates.credit_limit.examples]\n{example}\n"))
    assert not claimledger.check_rules(pack(STRICT)).failed
    with pytest.raises(InputError, match=r"the pack:14: .*unexpected: Norvane Ltd -> \$50"):
        memory.adopt_rules(pack(STRICT))


def test_examples_run_with_no_lock_and_again_if_the_packs_change(ledger, open_ledger, monkeypatch):
    ledger.adopt_rules(pack())
    other, run_examples = open_ledger("default"), extract.run_examples

    def run_while_another_adopts(*given):
        monkeypatch.undo()
        other.adopt_rules(pack(CAPS))
        return run_examples(*given)

    monkeypatch.setattr(extract, "run_examples", run_while_another_adopts)
    with pytest.raises(InputError, match="the pack:14: "):
        ledger.adopt_rules(pack(STRICT))
    assert [each.text for each in ledger.as_of().rules()] == [CAPS, LENDING]


def test_a_ledger_that_holds_a_failing_pack_still_works(ledger, open_ledger, monkeypatch):
    with monkeypatch.context() as unchecked:
        unchecked.setattr(extract, "run_examples", lambda *_: [])
        ledger.adopt_rules(pack(LENDING, WRONG))
    again = open_ledger("default")
    assert again.ingest(GRANT, "note").claims
    again.adopt_rules(pack(CAPS))
    again.drop_rules("caps")
    again.verify()
    assert not again.adopt_rules(pack()).duplicate


def test_a_dry_run_finds_what_an_ingest_then_logs(memory):
    text = f"{GRANT} If Ana Roe moves to Leeds, call. I moved to Bath yesterday."
    details = {"time": "2025-04-02", "speaker": "Tor Aasen"}
    found = memory.extract(text, "note", packs=[pack()], **details)
    assert (memory.position, found.packs) == (0, ("lending",))
    [item] = found.items
    assert any("condition" in it.reason and "Leeds" in it.citation.quote for it in item.misses)
    memory.adopt_rules(pack())
    logged = [claim.to_dict() for claim in memory.ingest(text, "note", **details).claims]
    assert len(logged) == 2
    for finding, claim in zip(item.claims, logged, strict=True):
        assert finding.to_dict().items() <= claim.items()


def test_a_dry_run_of_files_gives_pages_and_refusals(memory, tmp_path):
    (tmp_path / "review.pdf").write_bytes(sample("review.pdf"))
    (tmp_path / "scan.pdf").write_bytes(sample("scan.pdf"))
    found = memory.extract_path(tmp_path)
    assert [refusal.place for refusal in found.refused] == [str(tmp_path / "scan.pdf")]
    assert found.items == memory.extract(sample("review.pdf"), "review.pdf").items
    assert max(claim.citation.page for claim in found.items[0].claims) > 1
    with pytest.raises(InputError, match="OCR"):
        memory.extract_path(tmp_path / "scan.pdf")
