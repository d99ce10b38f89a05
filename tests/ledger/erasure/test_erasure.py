import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy.exc import DBAPIError

import claimledger
from claimledger import ErasureBlockedError, InputError, RefusedError, StorageError
from claimledger.ledger.db.sqlite import SQLite
from support.claims import answered
from support.packs import LENDING, pack
from support.sql import prompt, stored_bytes


def test_a_person_named_in_250_sources_is_gone_from_output_and_bytes(
    db, ledger, open_ledger, tmp_path
):
    key = claimledger.keygen(tmp_path / "key", "bank")
    spellings = [
        "Zorvath Quillon",
        "ZORVATH  QUILLON's",
        "Quillon, Zorvath",
        "zorvath.quillon@example.org",
        "Zórvath\nQuillon",
    ]
    lines = [
        {"id": f"n{n}", "text": f"Lev Marsh{n} lives in Riga. We met {spellings[n % 5]} then."}
        for n in range(248)
    ]
    lines += [
        {"id": "zorvath_quillon", "text": "No name here."},
        {"id": "call", "text": "I live in Xanthia.", "speaker": "Zorvath Quillon"},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ledger.ingest_path(tmp_path / "a.jsonl", trust=70)
    ledger.ingest("Ana Roe lives in Cork.", "kept")
    open_ledger("default", actor="Zorvath Quillon").claim("Ana Roe", "likes", "tea", source="chat")
    (
        ledger.claim("Kelpworks", "ceo", "Big Zeb", source="press"),
        ledger.claim("Kelpworks", "ceo", "Ada", source="registry"),
    )
    ledger.link("Big Zeb", "Zorvath Quillon", reason="nickname")
    ledger.decide(ledger.as_of().conflicts()[0], "Ada", reason="Big Zeb has left")
    [mistake] = ledger.claim("Ana Roe", "likes", "jazz", source="chat").claims
    ledger.retract(mistake.id, reason="that was Zorvath Quillon")
    mixed, asked = (
        ledger.search("who lives in Cork", limit=300, budget=None),
        ledger.search("Ana Roe or Zorvath Quillon?", limit=1),
    )
    ledger.record("phoned Zorvath Quillon", receipts=[mixed.receipt])
    before, note = ledger.position, ledger.checkpoint(tmp_path / "key")
    assert b"quillon" in stored_bytes(db, tmp_path)

    preview = ledger.preview_erasure(entity="Zorvath Quillon")
    assert (len(preview.sources), ledger.position) == (250, before)
    assert "Xanthia" in [claim.value for claim in preview.claims]
    ledger.erase(entity="Zorvath Quillon", reason="request 114", preview=preview)

    view = ledger.as_of(before)
    replays = [ledger.replay(each.receipt) for each in (mixed, asked)]
    reads = [
        view.log(),
        view.facts(),
        view.entities(),
        view.receipts(),
        view.why("Kelpworks", "ceo"),
        view.diff(0),
        *replays,
    ]
    left = json.dumps([read.to_dict() for read in reads]).lower().encode() + stored_bytes(
        db, tmp_path
    )
    assert [word for word in (b"zorvath", b"quillon", b"big zeb", b"xanthia") if word in left] == []
    assert ledger.verify(checkpoint=note, key=key).checkpoint == before
    assert [(r.erased, r.matches) for r in replays] == [(True, None)] * 2
    assert [item.get("citation", {}).get("source") for item in replays[0].result["items"]].count(
        "kept"
    ) == 1
    assert (replays[0].receipt.arguments["query"], replays[1].receipt.arguments) == (
        "who lives in Cork",
        None,
    )
    assert answered(view.get("Ana Roe", "likes")) == ("supported", ["tea"])
    assert ledger.require("Ana Roe", "residence") == "Cork"


def test_erasing_one_side_leaves_no_clean_answer_then_or_now(db, ledger):
    early = ledger.claim("K", "ceo", "Ada", source="registry").position
    both = ledger.claim("K", "ceo", "Ben", source="press").position
    (
        ledger.claim("L", "ceo", "Cy", source="press"),
        ledger.claim("M", "ceo", "Di", source="registry"),
    )
    ledger.erase(source="press", reason="libel")
    for view in (ledger.as_of(), ledger.as_of(both)):
        answer = view.get("K", "ceo")
        assert (answered(answer), answer.erased) == (("supported", ["Ada"]), True)
        assert view.conflicts().erased
        assert view.search("K").erased
    assert not ledger.as_of(early).get("K", "ceo").erased
    assert {name: ledger.get(name, "ceo").erased for name in "LM"} == {"L": True, "M": False}
    with pytest.raises(RefusedError, match="K, ceo is erased"):
        ledger.require("K", "ceo")
    with prompt(db) as sql:
        assert sql("SELECT DISTINCT subject FROM claimledger_facts WHERE erased") == [("K",)]


def test_erasing_one_of_two_sources_with_the_same_text_leaves_the_other(ledger):
    gone, kept = (
        ledger.ingest("Ana Roe lives in Cork.", name, trust=60) for name in ("first", "second")
    )
    receipt = ledger.search("Cork").receipt
    ledger.erase(source="first", reason="duplicate")
    assert [item.citation.source for item in ledger.search("Cork").items] == ["second"]
    assert [claim.id for claim in ledger.as_of().history("Ana Roe")] == [kept.claims[0].id]
    remains = json.dumps([ledger.as_of().log().to_dict(), ledger.replay(receipt).to_dict()])
    assert [it for it in ('"first"', gone.source_id, gone.claims[0].id) if it in remains] == []
    assert ledger.ingest("Ana Roe lives in Cork.", "first").added == 1
    ledger.verify()


def test_a_receipt_that_summarised_erased_claims_loses_its_result(memory):
    memory.ingest("Zorvath lives in Cork.", "form")
    view = memory.as_of(receipts=True)
    results = [view.entities(), view.digest()]
    memory.erase(source="form", reason="request")
    remains = json.dumps([memory.replay(each.receipt).to_dict() for each in results])
    assert "Zorvath" not in remains
    assert results[1] not in remains


def test_the_guards_allow_no_erasure_that_is_not_logged(db, ledger):
    ledger.claim("K", "p", "v", source="s")
    with prompt(db) as sql, pytest.raises(DBAPIError, match="append-only"):
        sql("UPDATE claimledger_entries SET body = NULL, salt = NULL WHERE number = 3")


def test_an_erasure_is_refused_if_it_would_keep_the_name_or_has_gone_stale(memory):
    memory.ingest("Ana Roe lives in Cork.", "form")
    with pytest.raises(InputError, match="names the entity"):
        memory.erase(entity="Ana Roe", reason="Ana Roe asked")
    preview = memory.preview_erasure(entity="Ana Roe")
    memory.ingest("Ana Roe met Lev.", "note")
    with pytest.raises(InputError, match="changed since the preview"):
        memory.erase(entity="Ana Roe", reason="request", preview=preview)
    assert memory.preview_erasure(entity="Ana Ro").entries == ()


def test_a_reader_that_keeps_the_text_is_reported_and_running_again_finishes(tmp_path, monkeypatch):
    monkeypatch.setattr("claimledger.ledger.db.sqlite._SCRUB_PATIENCE_MS", 10)
    path = str(tmp_path / "test.db")
    with (
        claimledger.open(path) as ledger,
        closing(sqlite3.connect(path, isolation_level=None)) as reader,
    ):
        ledger.ingest("Zorvath lives in Cork.", "form")
        reader.execute("BEGIN").execute("SELECT count(*) FROM claimledger_entries").fetchall()
        with pytest.raises(StorageError, match="a reader keeps the old text"):
            ledger.erase(source="form", reason="request")
        assert b"zorvath" in stored_bytes(path, tmp_path)
        reader.execute("COMMIT")
        assert ledger.erase(source="form", reason="request").entries == ()
        assert b"zorvath" not in stored_bytes(path, tmp_path)
        assert len(ledger.as_of().log(kind="erasure")) == 1


def test_a_failure_midway_erases_nothing(ledger, monkeypatch):
    position = ledger.ingest("Ana Roe lives in Cork.", "form").position
    monkeypatch.setattr("claimledger.ledger.erasure.apply.remake_history", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ledger.erase(source="form", reason="request")
    assert ledger.verify().position == position


@pytest.mark.parametrize(
    "scope", [{}, {"source": "form"}, {"entity": "Lev Marsh"}, {"entity": "Ana Roe"}]
)
def test_a_hold_blocks_erasure_and_the_refusal_is_logged(ledger, scope):
    ledger.ingest("Ana Roe lives in Cork with Lev Marsh.", "form")
    ledger.hold(source="elsewhere", reason="unrelated")
    hold = ledger.hold(**scope, reason="litigation").position
    with pytest.raises(ErasureBlockedError, match=rf"because of hold {hold} \(litigation\)$"):
        ledger.erase(entity="Ana Roe", reason="request")
    [refusal] = ledger.as_of().log(kind="erasure")
    assert (dict(refusal.body), refusal.reason) == ({"blocked_by": [hold]}, "request")
    ledger.release(hold, reason="settled")
    assert ledger.erase(entity="Ana Roe", reason="request").sources == ("form",)
    ledger.verify()


def test_retention_classes_block_and_drive_erasure(ledger, clock):
    clock("2020-01-01T00:00Z")
    ledger.retain("kyc", at_least=100, at_most=200)
    for name, retention in [("due", "kyc"), ("held", "kyc"), ("plain", None)]:
        ledger.ingest(f"A note, {name}.", name, retention=retention)
    ledger.hold(source="held", reason="audit")
    with pytest.raises(ErasureBlockedError, match="class kyc keeps a source until 2020-04-10"):
        ledger.erase(source="due", reason="request")
    clock("2020-07-18T00:00Z")
    assert ledger.expire().sources == ()
    clock("2020-07-19T00:00Z")
    assert ledger.expire(dry_run=True).sources == ("due",)
    expired = ledger.expire()
    assert (expired.sources, len(expired.blocked_by)) == (("due",), 1)
    assert {item.citation.source for item in ledger.search("note").items} == {"held", "plain"}
    ledger.verify()


@pytest.mark.parametrize(
    ("name", "text", "goes"),
    [
        ("Imara Doyle", "See Imara_Doyle2024.pdf", True),
        ("Imara Doyle", "Imara Doyleston called.", False),
        ("Арина", "Пришла АРИНА.", True),
        ("Арина", "Пришла Карина.", False),
        ("王芳", "昨天王芳来了。", True),
        ("김민수", "어제 김민수가 왔다.", True),
        ("Will Co", "Will called, of WILL COMPANY.", True),
        ("Will Co", "It will rain.", False),
        ("HX-7731", "HX-77312 is late.", False),
    ],
)
def test_a_name_is_found_whole_in_any_script(memory, name, text, goes):
    memory.ingest(text, "note")
    memory.claim("K", "p", "v", source="s", qualifiers={"kind": text})
    preview = memory.preview_erasure(entity=name)
    assert (len(preview.sources), len(preview.claims)) == (goes, goes)


def test_a_link_since_undone_still_counts_for_past_views_and_holds(memory):
    memory.claim("Ana", "residence", "Cork", source="a")
    memory.claim("Mara", "residence", "Oslo", source="b")
    linked = memory.link("Ana", "Mara", reason="alike").position
    hold = memory.hold(entity="Ana", reason="audit").position
    memory.unlink("Ana", "Mara", reason="two people")
    with pytest.raises(ErasureBlockedError):
        memory.erase(source="b", reason="request")
    memory.release(hold, reason="done")
    memory.erase(source="b", reason="request")
    assert memory.as_of(linked).get("Ana", "residence").erased


def test_expiry_passes_a_hold_that_only_shares_a_receipt_and_a_term_cannot_be_shortened(memory):
    memory.retain("long", at_least=3650)
    memory.ingest("A filing.", "filing", retention="long")
    memory.retain("long", at_most=0), memory.retain("short", at_most=0)
    for name, text in [("shown", "Lev went to York."), ("free", "A note.")]:
        memory.ingest(text, name, retention="short")
    memory.ingest("Ana Roe went to York.", "held")
    receipt = memory.search("York").receipt
    memory.hold(entity="Ana Roe", reason="audit")
    expired = memory.expire()
    assert (expired.sources, len(expired.blocked_by)) == (("shown", "free"), 1)
    shown = memory.replay(receipt).result["items"]
    assert {item.get("citation", {}).get("source") for item in shown} == {None, "held"}


def test_the_preview_names_the_packs_and_definitions_that_go(memory):
    memory.adopt_rules(pack(LENDING))
    memory.define("ceo", cardinality="one", policy="precedence", precedence=["Kelpworks Ltd"])
    memory.define("phone", cardinality="one")
    preview = memory.preview_erasure(entity="Kelpworks Ltd")
    assert preview.definitions == ("pack lending", "predicate ceo")
    memory.erase(entity="Kelpworks Ltd", reason="asked")
    assert not memory.as_of().rules().items


def test_a_query_that_search_mended_to_the_name_is_erased(memory):
    memory.ingest("Zorvath Quillon lives in Riga.", "note")
    memory.ingest("Ana Roe lives in Galway.", "kept")
    misspelt, other = memory.search("Zorvaht Quilon"), memory.search("Galwya")
    assert (misspelt.searched_for, other.searched_for) == ("Zorvath Quillon", "Galway")
    memory.erase(entity="Zorvath Quillon", reason="asked")
    assert memory.replay(misspelt.receipt).receipt.arguments is None
    assert memory.replay(other.receipt).receipt.arguments["query"] == "Galwya"


def test_a_context_does_not_keep_the_speaker_of_erased_turns(memory):
    memory.remember(["Good morning.", "Good night."], user="Zorvath Quillon", thread="call")
    receipt = memory.context("weather", turns=0).receipt
    assert memory.erase(source="call#1", reason="asked").receipts == 0
    assert memory.replay(receipt).result["user"] == "Zorvath Quillon"
    assert memory.erase(source="call#2", reason="asked").receipts == 1
    assert "Zorvath" not in json.dumps(memory.replay(receipt).to_dict())


@pytest.mark.parametrize("escaped", ["?q=Zo%C3%AB%20Quillon", "people%2FZoë Quillon"])
def test_a_name_among_the_escapes_of_a_url_is_found(memory, escaped):
    memory.ingest(f"See {escaped}", "in the text")
    memory.ingest("100% plain", escaped)
    memory.ingest("100% plain", "kept")
    assert memory.preview_erasure(entity="Zoë Quillon").sources == ("in the text", escaped)


def test_a_batch_shares_one_scrub_and_nothing_else_vacuums(tmp_path, monkeypatch):
    path, scrubs = str(tmp_path / "test.db"), []
    scrub = SQLite.scrub
    monkeypatch.setattr(SQLite, "scrub", lambda database: scrubs.append(scrub(database)))
    with claimledger.open(path) as ledger, claimledger.open(path, "other") as other:
        for name in "abc":
            ledger.ingest(f"Zorvath lives in Cork, says {name}.", name)
        ledger.expire(), ledger.erase(source="none", reason="asked")
        for name in "ab":
            ledger.erase(source=name, reason="asked", scrub=False)
        assert (len(scrubs), ledger.scrub(), ledger.scrub(), len(scrubs)) == (0, True, False, 1)
        ledger.erase(source="c", reason="asked", scrub=False)
        other.expire()
        assert (len(scrubs), b"zorvath" in b"".join(map(Path.read_bytes, tmp_path.iterdir()))) == (
            2,
            False,
        )


def test_a_receipt_that_an_erasure_did_not_touch_is_still_recomputed(memory):
    memory.ingest("Ana Roe lives in Cork.", "kept")
    earlier = memory.position
    memory.ingest("Lev Marsh lives in Oslo.", "gone")
    view = memory.as_of(receipts=True)
    results = [view.history("Ana Roe"), view.why("Ana Roe", "residence"), view.get("Bo", "ceo")]
    results += [view.search("Cork"), memory.as_of(earlier, receipts=True).stats()]
    memory.erase(source="gone", reason="asked")
    replays = [memory.replay(each.receipt) for each in results]
    assert [(it.matches, it.erased) for it in replays] == [(True, False)] * len(results)
