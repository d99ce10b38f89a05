import pytest

import claimledger
from claimledger import ExtractionError, InputError, NotFoundError
from support.claims import answered

MOVED = "Imara Doyle moved to Bristol on 15 March 2025."


def test_an_ingest_reports_its_cited_claims(ledger):
    text = f"Notes 😀 from a call. {MOVED}"
    write = ledger.ingest(text, source="call-17", time="2025-04-02")
    [claim] = write.claims
    assert (write.duplicate, write.added, write.position) == (False, 1, ledger.position)
    assert (claim.rule, claim.actor, claim.citation.source) == (
        "residence.moved",
        "tester",
        "call-17",
    )
    assert claim.citation.source_id == write.source_id
    assert text[claim.citation.start : claim.citation.end] == claim.citation.quote == MOVED


def test_the_same_source_twice_is_a_reported_no_op(ledger):
    first = ledger.ingest(MOVED, "call")
    again = ledger.ingest(MOVED, "call", retention="seven years")
    assert (again.duplicate, again.added, again.position) == (True, 0, first.position)
    assert again.claims == first.claims


def test_new_text_under_an_old_name_stands_beside_it(ledger):
    ledger.ingest("Ana Roe lives in Cork.", "note")
    ledger.ingest("Ana Roe lives in Oslo.", "note")
    assert ledger.get("Ana Roe", "residence").status == "contested"


@pytest.mark.parametrize("how", ["name", "id", "own name"])
def test_a_correction_retracts_the_old_version_and_can_be_given_again(ledger, how):
    old = ledger.ingest("Ana Roe lives in Cork.", "note")
    name, replaces = {
        "name": ("fix", "note"),
        "id": ("fix", old.source_id),
        "own name": ("note", True),
    }[how]
    new = ledger.ingest("Ana Roe lives in Oslo.", name, replaces=replaces)
    assert ledger.ingest("Ana Roe lives in Oslo.", name, replaces=replaces).position == new.position
    assert answered(ledger.get("Ana Roe", "residence")) == ("supported", ["Oslo"])
    assert not ledger.search("Cork").items
    assert ledger.as_of(old.position).search("Cork").items


def test_replacing_a_source_that_is_not_there_writes_nothing(ledger):
    with pytest.raises(NotFoundError, match="no live source 'nite'"):
        ledger.ingest(MOVED, "fix", replaces="nite")
    assert ledger.position == 0


def test_a_claim_written_again_after_its_retraction_holds_again(ledger):
    def claim():
        return ledger.claim("K", "ceo", "Ada", source="registry")

    first = claim()
    assert claim().duplicate
    retraction = ledger.retract(first.claims[0].id[:8], reason="filed in error")
    assert ledger.retract(first.claims[0].id, reason="twice").duplicate
    again = claim()
    assert (again.duplicate, again.claims[0].id) == (False, first.claims[0].id)
    statuses = [ledger.as_of(w.position).get("K", "ceo").status for w in (first, retraction, again)]
    assert statuses == ["supported", "unknown", "supported"]
    gone, back = ledger.as_of().history("K", "ceo")
    assert (gone.retraction.reason, back.retraction) == ("filed in error", None)


def test_a_correction_that_changes_only_a_date_is_a_new_claim(ledger):
    one, other = (
        ledger.claim("K", "ceo", "Ada", source="s", valid_from=d) for d in ("2020", "2021")
    )
    assert not other.duplicate
    assert one.claims[0].id != other.claims[0].id


def test_one_instant_in_two_zones_is_one_claim(ledger):
    ledger.claim("K", "ceo", "Ada", source="s", valid_from="2025-03-01T09:00+09:00")
    assert ledger.claim("K", "ceo", "Ada", source="s", valid_from="2025-03-01T00:00Z").duplicate


def test_an_id_ignores_actor_trust_confidence_and_other_sources(open_ledger):
    one, other = open_ledger(), open_ledger(actor="someone else")
    other.ingest("The registry is open.", "registry")
    [plain] = one.claim("K", "ceo", "Ada", source="registry").claims
    [adorned] = other.claim("K", "ceo", "Ada", source="registry", trust=90, confidence=10).claims
    assert plain.id == adorned.id
    assert (adorned.actor, adorned.trust, adorned.confidence) == ("someone else", 90, 10)


def test_trust_belongs_to_the_name_and_omitting_it_keeps_it(ledger):
    ledger.claim("K", "ceo", "Ada", source="registry", valid_from="2015-01-01", trust=90)
    doubted = ledger.claim("K", "ceo", "Mal", source="blog", valid_from="2024-01-01")
    assert ledger.claim("K", "vat", "GB1", source="registry").claims[0].trust == 90
    assert ledger.claim(
        "K", "ceo", "Mal", source="blog", valid_from="2024-01-01", trust=90
    ).duplicate
    assert answered(ledger.get("K", "ceo")) == ("supported", ["Mal"])
    assert not ledger.as_of().conflicts()
    assert ledger.as_of(doubted.position).get("K", "ceo").status == "contested"


def test_a_model_is_trusted_less_and_so_cannot_end_a_claim(ledger):
    ledger.ingest("Ana Roe moved to Cork in 2010.", "form")
    [guess] = ledger.ingest("Ana Roe moved to Oslo in 2020.", "reply", origin="model").claims
    assert guess.trust == 20
    assert ledger.get("Ana Roe", "residence").status == "contested"


def test_a_quote_must_be_in_the_source_and_contain_the_value(ledger):
    text = "Turnover rose to $5m. The year ended on 31 March 2025. Annabel signed."
    source_id = ledger.ingest(text, "accounts").source_id

    def claim(value, quote, source="accounts"):
        return ledger.claim("K", "p", value, source=source, quote=quote).claims[0].citation

    assert claim("USD 5,000,000", "rose to $5m") == claimledger.Citation(
        "accounts", source_id, 9, 20, "rose to $5m"
    )
    assert claim("2025-03-31", "ended on 31 March 2025.").start == text.index("ended")
    with pytest.raises(InputError, match="does not contain the value"):
        claim("Anna", "Annabel signed")
    with pytest.raises(InputError, match="not in source 'accounts'"):
        claim("$6m", "rose to $6m")
    with pytest.raises(InputError, match="whole words"):
        claim("$5", "rose to $5")
    with pytest.raises(NotFoundError, match="ingest it first"):
        claim("$5m", "rose to $5m", source="rumour")


def test_many_claims_are_one_write_and_rows_override_the_defaults(ledger):
    rows = [{"subject": f"S{n % 2500}", "predicate": "p", "value": n % 2500} for n in range(2600)]
    write = ledger.claim_many([*rows, rows[0] | {"source": "other"}], source="bulk", trust=70.0)
    assert (len(write.claims), write.added) == (2601, 2501)
    assert (write.claims[-1].citation.source, write.claims[-1].trust) == ("other", 70)
    assert [entry.number for entry in ledger.as_of().log() if entry.ends_write] == [write.position]
    assert ledger.verify().position == write.position


def test_one_bad_row_refuses_the_whole_write_and_is_named(ledger):
    rows = [{"subject": f"S{n}", "predicate": "p", "value": "v"} for n in range(3100)]
    with pytest.raises(InputError, match=r"^row 3101: valid_from '2025-02-30'"):
        ledger.claim_many([*rows, rows[0] | {"valid_from": "2025-02-30"}], source="bulk")
    assert ledger.position == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"valid_from": "2020", "valid_to": "2019"}, "valid_to 2019 is not after valid_from 2020"),
        ({"valid_from": "2020-01-01", "valid_to": "2020-01-01"}, "is not after"),
        ({"valid_from": "2020", "seen_at": "2019-12-31"}, "seen_at 2019-12-31"),
        ({"valid_to": "2020-01-01", "seen_at": "2020-01-01"}, "seen_at 2020-01-01"),
        ({"seen_at": "2020-03"}, "whole month"),
        ({"trust": 101}, "trust is 101"),
        ({"confidence": 0.9}, "whole number from 0 to 100"),
        ({"negated": "no"}, "negated is 'no'"),
        ({"modality": "maybe"}, "stated, hedged, past"),
        ({"valid_form": "2020"}, "no field 'valid_form'"),
        ({"subject": " "}, "subject is empty"),
        ({"subject": "ﷺ" * 200}, "cannot be a name"),
        ({"value": None}, "value is missing"),
        ({"qualifiers": {"share": 5}}, "qualifier 'share'"),
        ({"predicate": "date_of_birth"}, "cannot be read as a time"),
        ({"recorded_at": "2020-01-01"}, "only for a ledger that is importing"),
    ],
)
def test_a_bad_claim_is_refused_with_its_cause(memory, arguments, message):
    with pytest.raises(InputError, match=message):
        memory.claim(
            **{"subject": "K", "predicate": "p", "value": "Ada", "source": "s"} | arguments
        )
    assert memory.position == 0


@pytest.mark.parametrize(("bad", "cause"), [("a\0b", "a NUL"), ("a\ud800b", "a lone surrogate")])
def test_text_that_a_database_cannot_hold_is_refused_and_the_next_write_works(ledger, bad, cause):
    for attempt in (
        lambda: ledger.ingest(bad, "s"),
        lambda: ledger.ingest("fine", bad),
        lambda: ledger.ingest("fine", "s", title=bad),
        lambda: ledger.claim("K", "p", bad, source="s"),
        lambda: ledger.retract("abcdef", reason=bad),
        lambda: ledger.get(bad, "p"),
        lambda: ledger.search(bad),
    ):
        with pytest.raises(InputError, match=f"has {cause} at character 1"):
            attempt()
    assert ledger.ingest(MOVED, "s").added == 1


def test_the_longest_names_and_sql_like_text_are_stored_as_they_are(ledger):
    name = "".join(chr(0x20000 + 97 * n) for n in range(300))
    hostile = "x'); DROP TABLE claimledger_entries; -- %s :name \\u0000"
    [claim] = ledger.claim(name, name[:100], name, source=name + name[:200], trust=1).claims
    assert ledger.get(name, name[:100]).values[0].claims[0].id == claim.id
    ledger.claim(hostile, hostile, hostile, source=hostile)
    assert answered(ledger.get(hostile, hostile)) == ("supported", [hostile])


def test_when_the_extractor_raises_nothing_of_that_source_is_written(ledger, monkeypatch):
    def broken(*given):
        raise KeyError("rule")

    monkeypatch.setattr("claimledger.extract.grammar.engine.extract", broken)
    with pytest.raises(ExtractionError, match=r"'call'.*KeyError"):
        ledger.ingest(MOVED, "call", trust=80)
    assert ledger.position == 0


def test_a_built_in_predicate_can_be_redefined_before_or_after_its_first_use(open_ledger):
    early, late = open_ledger(), open_ledger()
    early.define("residence", cardinality="many")
    for ledger in (early, late):
        ledger.ingest("Ana Roe lives in Cork. Ana Roe lives in Oslo.", "note")
    assert late.get("Ana Roe", "residence").status == "contested"
    assert not late.define("residence", cardinality="many").duplicate
    assert late.define("residence", cardinality="many").duplicate
    assert early.get("Ana Roe", "residence").status == "supported"
    assert early.as_of().digest() == late.as_of().digest()


def test_a_retraction_needs_one_thing_that_exists_and_a_reason(memory):
    [claim] = memory.claim("K", "p", "v", source="s").claims
    for arguments, message in [
        ({"claim_id": "0" * 32}, "there is no claim"),
        ({"claim_id": "xyz"}, "is no claim id"),
        ({"source": "nobody"}, "no live source"),
        ({"claim_id": claim.id, "source": "s"}, "not both"),
        ({"claim_id": claim.id, "reason": ""}, "reason is empty"),
    ]:
        with pytest.raises(InputError, match=message):
            memory.retract(**{"reason": "wrong"} | arguments)
    assert [c.id for c in memory.retract(source="s", reason="unreliable").claims] == [claim.id]
    assert memory.claim("K", "p", "v", source="s").added == 1
