import json
import re
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.exc import DBAPIError

import claimledger
from claimledger import Entity, ErasureBlockedError, InputError, VerificationError
from claimledger.ledger.log.passages import GAP, cut
from support import verifier
from support.embedder import SubjectEmbedder
from support.sql import prompt, stored_bytes
from support.stored import first_format

FILING = """Ben Ito is the CEO of Kelpworks Ltd. Zorvath K. Quillon is the CFO of Kelpworks Ltd.
Mr. Quillon was treated for xanthoma. He owns a trawler.

Kelpworks Ltd is based in Leeds. Its yard builds one boat a year.
"""
WHO = {"entity": "Zorvath Quillon", "redact": True}


def text_of(ledger, name="filing"):
    return ledger.as_of().sources(name)[0].text


def test_only_the_passages_go_and_nothing_is_left_to_guess_them_from(db, ledger, tmp_path):
    key = claimledger.keygen(tmp_path / "key", "bank")
    (path := tmp_path / "filing.txt").write_text(FILING)
    ledger.ingest_path(path, time="2025-01-01")
    ledger.embed(SubjectEmbedder())
    then, note = ledger.as_of(ledger.position, receipts=True), ledger.checkpoint(tmp_path / "key")
    [ceo] = then.get("Kelpworks Ltd", "ceo").values[0].claims
    old = ledger.search("Leeds"), then.why("Kelpworks Ltd", "ceo"), then.digest()
    then.why(ceo.id[:12])
    hashes = [ceo.id[:12], ceo.citation.source_id, sha256(FILING.encode()).hexdigest(), old[2]]
    ledger.release(ledger.hold(source=hashes[1], reason="audit").position, reason="done")

    preview = ledger.preview_erasure(**WHO)
    assert [passage.quote for passage in preview.passages] == [
        "Zorvath K. Quillon is the CFO of Kelpworks Ltd.",
        "Mr. Quillon was treated for xanthoma.",
        "He owns a trawler.",
    ]
    assert (preview.sources, "ceo" in [claim.predicate for claim in preview.claims]) == ((), False)
    ledger.erase(**WHO, reason="request", preview=preview)

    left = stored_bytes(db, tmp_path)
    secrets = [it.encode() for it in ("zorvath", "quillon", "xanthoma", "trawler", *hashes)]
    secrets += [bytes.fromhex(it).lower() for it in hashes]
    assert [it for it in secrets if it in left] == []
    assert ledger.verify(checkpoint=note, key=key).checkpoint == then.position
    [kept] = then.get("Kelpworks Ltd", "ceo").values[0].claims
    assert (kept.entry, kept.citation.start) == (ceo.entry, ceo.citation.start)
    assert ledger.require("Kelpworks Ltd", "ceo") == "Ben Ito"
    assert ledger.get("Kelpworks Ltd", "cfo").erased
    assert len(text_of(ledger, "filing.txt")) == len(FILING)
    assert GAP in then.why("Kelpworks Ltd", "ceo").testimony[0].after
    found = ledger.search("where is the yard")
    assert (found.erased, "Its yard builds" in found.to_prompt()) == (True, True)
    assert ledger.embed(SubjectEmbedder()).added == 1
    assert ledger.search("ship", embedder=SubjectEmbedder()).items
    assert ledger.erase(**WHO, reason="request").passages == ()


def test_what_is_left_is_exported_bundled_and_reported(ledger, tmp_path):
    key = claimledger.keygen(tmp_path / "key", "bank")
    ledger.ingest(FILING, "filing")
    ledger.erase(**WHO, reason="request")
    receipt = ledger.require("Kelpworks Ltd", "ceo").receipt
    ledger.bundle(receipt, tmp_path / "bundle", key=tmp_path / "key")
    bundle = claimledger.verify_bundle(tmp_path / "bundle", key=key)
    assert (bundle.discloses, bundle.withheld) == (("filing",), True)
    exported = ledger.export(tmp_path / "export")
    claimledger.restore(tmp_path / "export", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        assert (copy.verify(), text_of(copy)) == (exported, text_of(ledger))
    ledger.report(tmp_path / "page.html", "Kelpworks Ltd")
    assert GAP in (tmp_path / "page.html").read_text("utf-8")


def test_a_stranger_gets_the_same_ids_and_digest(db, ledger):
    ledger.ingest(FILING, "filing")
    ledger.erase(**WHO, reason="request")
    with prompt(db) as sql:
        assert verifier.digest(verifier.entries(sql)) == ledger.as_of().digest()


def test_a_source_can_be_redacted_twice_and_then_erased(db, ledger, tmp_path):
    ledger.ingest(FILING, "filing")
    ledger.erase(**WHO, reason="request")
    assert len(ledger.erase(entity="Ben Ito", redact=True, reason="request").passages) == 1
    assert text_of(ledger).split() == [*[GAP] * 4, *FILING.split("\n\n")[1].split()]
    assert ledger.erase(source="filing", reason="request").parts == 0
    assert b"leeds" not in stored_bytes(db, tmp_path)
    ledger.verify()


def test_giving_the_text_again_or_rereading_it_brings_nothing_back(memory, tmp_path):
    (table := tmp_path / "staff.csv").write_text("name,city\nAna Roe,Cork\nZorvath Quillon,Oslo\n")
    memory.import_table(table, key="name")
    memory.ingest(FILING, "filing")
    position = memory.erase(**WHO, reason="request").position
    for text in (FILING, FILING.replace("xanthoma", "sunburns")):  # a guess is not confirmed
        again = memory.ingest(text, "filing", replaces=True)
        assert (again.duplicate, "stay out" in again.notes[0].text) == (True, True)
    assert memory.import_table(table, key="name").added == 0
    assert memory.reextract().redacted == ("filing",)
    assert (memory.position, memory.require("Ana Roe", "city")) == (position, "Cork")
    memory.ingest(FILING.replace("Leeds", "Derby"), "filing")
    assert "Quillon" not in str([it.old for it in memory.as_of().compare("filing").changes])


def test_two_versions_that_become_alike_can_still_be_retracted(memory):
    for ailment in ("xanthoma", "sunburns"):
        memory.ingest(FILING.replace("xanthoma", ailment), "filing")
    memory.erase(**WHO, reason="request")
    memory.retract(memory.get("Kelpworks Ltd", "ceo").values[0].claims[0].id, reason="wrong")
    assert not memory.get("Kelpworks Ltd", "ceo").values
    memory.verify()


def test_the_preview_says_why_a_source_goes_whole(memory):
    with first_format():
        memory.ingest(FILING, "old")
    memory.ingest(FILING, "titled", title="On Zorvath Quillon")
    memory.ingest("Zorvath Quillon left. He was tired.", "all his")
    memory.remember(["I like tea. I met Zorvath Quillon."], user="Ana Roe", thread="chat")
    preview = memory.preview_erasure(**WHO)
    assert (preview.sources, preview.passages) == (("old", "titled", "all his", "chat#1"), ())
    assert [note[:42] for note in preview.notes] == [
        "old goes whole: it was logged in format 1,",
        "titled goes whole: its name, title, speake",
    ]
    with pytest.raises(InputError, match="redact takes the passages that name an entity"):
        memory.preview_erasure(source="old", redact=True)


@pytest.mark.parametrize(
    "marked",
    [
        "Sales rose. [We met Zorvath\nQuillon there. ]Sean Quillon came too. Ana said she left.",
        "The post is open. [Zorvath Quillon left. Her desk is free. ]Costs fell. She was glad.",
        "Staff\n\n[Name: Zorvath Quillon\nBorn: 1980\nIBAN: GB00 1\n]Name: Ana Roe\nBorn: 1990",
        "CEO: Ben Ito\n[CFO: Zorvath Quillon\n]COO: Ana Roe",
        "| Ana Roe | Cork. Or near it |\n[| Zorvath Quillon | Oslo. Or near it |\n]| Ben | Riga |",
        '[We hire Zorvath Quillon (the "Executive"). ]We are in Leeds. [The Executive gets $9.]',
        "[Zorvath (Zed) Quillon has joined. ]Sales rose. [We welcome Zed.]",
        "Sales rose. [It was sent to Zorvath\n\nQuillon and others. ]Costs fell.",
    ],
)
def test_the_passages_that_go_on_about_someone_go_too(memory, marked):
    text = marked.replace("[", "").replace("]", "")
    memory.ingest(text, "filing")
    memory.erase(**WHO, reason="request")
    kept = [piece.rpartition("]")[2] for piece in marked.split("[")]
    assert text_of(memory).replace(GAP, "").split() == " ".join(kept).split()


@pytest.mark.parametrize(
    "marked",
    [
        "# HR\n\n«## Zorvath Quillon\n\nPay: 9\n\n### Health\n\nIll.\n\n»## Ben Ito\n\nFit.",
        "## Ben Ito\nWell.\n«## Zorvath Quillon, CFO\nIll.\n```\n# code\n```\nTired.\n»# Sales",
        "Sales\n-----\n\nThey rose.\n\n«Zorvath Quillon\n---\n\nIll since May.»",
        "«**Zorvath Quillon**\n\nIll since May.\n\n»**Ben Ito**\n\nWell.",
        "<h2>Ben Ito</h2><p>Well</p>«<h2>Zorvath Quillon</h2><p>Ill</p>»<h2>Cy</h2><p>Late</p>",
        "«# Minutes by Zorvath Quillon\n\n»Sales rose.",
        "Sales rose.\n\n«Zorvath Quillon\nSalary: 9\nBorn: 1980\n\n»Ben Ito\nSalary: 8",
        "ID: 1\nName: Ana Roe\n«ID: 2\nName: Zorvath Quillon\nNote: Ill. So ill.»",
        "«Name: Zorvath Quillon\n\nBorn: 1980\n\n»Name: Ana Roe\n\nBorn: 1990",
        "«First name: Zorvath\nBorn: 1980\nLast name: Quillon\nCard: 4\n\n»First name: Ana",
        "Roe | F | Ana | 5222\n«Quillon | M | Zorvath | 4111\n»Ito | M | Ben | 6333",
        '«[{"name":"Zorvath Quillon","card":"4111"},»{"name":"Ben Ito","card":"5222"}]',
        '{"all":[{"first":"Ben","last":"Ito"},«{"first":"Zorvath","last":"Quillon","cards":'
        '[{"name":"Visa","n":1},{"n":2}],"notes":"Ill. Very ill."},»{"first":"Cy","last":"Roe"}]}',
        '[\n  {\n    "name": "Ben Ito"\n  },\n  {\n    «"card": 4111,\n'
        '    "name": "Zorvath Quillon",\n    "age": 4\n  »},\n  {\n    "name": "Cy Roe"\n  }\n]',
        '{"Ben Ito": {"card": 5222}, «"Zorvath Quillon": {"card": [4111], "born": 1980}}»',
        "<row><n>Ben Ito</n><c>5222</c></row>«<row><n>Zorvath Quillon</n><c>4111</c></row>»",
    ],
)
def test_a_section_or_a_record_that_is_theirs_is_disclosed_and_goes_whole(memory, marked):
    before, own, after = re.split("[«»]", marked)
    memory.ingest(before + own + after, "filing")
    [source] = memory.disclose(entity=WHO["entity"]).sources
    assert "".join("".join(it.quote for it in source.passages).split()) == "".join(own.split())
    memory.erase(**WHO, reason="request")
    assert text_of(memory).replace(GAP, " ").split() == f"{before} {after}".split()


@pytest.mark.parametrize(("said", "is_shaken"), [("Ben Ito", False), ("Cy Marsh", True)])
def test_a_lost_claim_casts_doubt_only_if_it_disagreed(memory, said, is_shaken):
    memory.ingest(FILING, "filing")
    memory.ingest(f"{said}, the CEO of Kelpworks Ltd, met Zorvath Quillon. Sales rose.", "news")
    assert "ceo" in [it.predicate for it in memory.erase(**WHO, reason="request").claims]
    answer = memory.get("Kelpworks Ltd", "ceo")
    assert (answer.status, answer.erased) == ("supported", is_shaken)


def test_a_redaction_in_a_scope_shows_there_and_nowhere_else(ledger):
    own, other = ledger.within("a"), ledger.within("b")
    own.ingest(FILING, "filing"), other.ingest("Ben Ito is the CEO of Kelpworks Ltd.", "filing")
    assert {it.scope for it in ledger.erase(**WHO, reason="request").passages} == {"a"}
    assert [it.search("CEO").erased for it in (own, other)] == [True, False]
    assert (GAP in text_of(own), own.ingest(FILING, "filing").duplicate) == (True, True)
    ledger.erase(scope="a", reason="request")
    ledger.verify()


def test_a_namesakes_row_stays(memory, tmp_path):
    rows = "subject,subject_id,predicate,value\nAna Roe,1,city,Cork\nAna Roe,2,city,Oslo\n"
    (table := tmp_path / "staff.csv").write_text(rows)
    memory.import_table(table)
    memory.erase(entity=Entity("Ana Roe", "1"), redact=True, reason="request")
    assert [town in text_of(memory, "staff.csv") for town in ("Cork", "Oslo")] == [False, True]
    assert [it.value for it in memory.as_of().history(Entity("Ana Roe", "2"), "city")] == ["Oslo"]


def test_a_hold_or_a_retention_class_bars_a_redaction(memory):
    memory.retain("kyc", at_least=100)
    memory.ingest(FILING, "filing", retention="kyc")
    memory.hold(source="filing", reason="audit")
    with pytest.raises(ErasureBlockedError, match=r"class kyc .* hold"):
        memory.erase(**WHO, reason="request")


def test_a_passage_is_guarded_and_verified(db, ledger):
    ledger.ingest(FILING, "filing")
    ledger.erase(**WHO, reason="request")
    [source] = ledger.as_of().log(kind="source")
    assert (source.body["text"], source.reason) == (text_of(ledger), None)
    for change, ordinal in (("text = NULL, salt = NULL", 1), ("text = 'x'", 2)):
        with prompt(db) as sql, pytest.raises(DBAPIError, match="append-only"):
            sql(f"UPDATE claimledger_parts SET {change} WHERE ordinal = {ordinal}")


@pytest.mark.parametrize("lengths", ["[9,14]", "[12]", "[12,11,1]", "[12,11,0]"])
def test_an_export_whose_passages_are_not_as_listed_is_refused(memory, tmp_path, lengths):
    memory.ingest("Sales rose. Costs fell.", "note")
    memory.export(tmp_path / "export")
    head, *lines = map(json.loads, (tmp_path / "export").read_text().splitlines())
    body = next(line["body"] for line in lines if line["kind"] == "source")
    body["text"] = body["text"].replace("[12,11]", lengths)
    body["commitment"] = verifier.commitment(bytes.fromhex(body["salt"]), body["text"]).hex()
    (tmp_path / "forged").write_text("\n".join(map(json.dumps, [head, *lines])))
    with pytest.raises(VerificationError, match="is not a valid source"):
        claimledger.restore(tmp_path / "forged", tmp_path / "copy.db")


@given(st.text('aB .!\n|。"', min_size=1))
def test_the_passages_of_any_text_make_it_up(text):
    pieces = cut(text)
    assert ("".join(pieces), all(pieces)) == (text, True)
