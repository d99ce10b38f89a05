"""What the forms log, alone and when two reviewers meet."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

import claimledger
from claimledger import Entity
from support.console import User, define, plant
from support.servers import serving

CHANGED = "This has changed"


def disagree(ledger, predicate="chief"):
    define(ledger)
    for source, value in [("filing", "Ada"), ("registry", "Ada"), ("press", "Ben")]:
        ledger.claim("K", predicate, value, source=source)


def rule(user, page, side, reason="checked"):
    return user.send(page, "rule", choice=page.choices[side], reason=reason)


def rulings(ledger):
    return [(it.actor, it.chosen, it.state) for it in ledger.as_of().rulings()]


@pytest.mark.parametrize("side", [0, 1], ids=["same side", "other side"])
@pytest.mark.parametrize(("predicate", "state"), [("chief", "standing"), ("payee", "pending")])
def test_the_second_reviewer_is_told_who_ruled_first(desk, predicate, state, side):
    disagree(desk.ledger, predicate)
    hers, his = desk.mia.first(), desk.omar.first()
    assert f"Ruled for K, {predicate}: Ada." in rule(desk.mia, hers, 0, "the filing").words
    told = rule(desk.omar, his, side, "my own reason")
    assert told.status == 409
    assert all(it in told.words for it in (CHANGED, "by mia", "the filing", "my own reason"))
    assert rulings(desk.ledger) == [("mia", "Ada", state)]


def test_of_reviewers_who_rule_at_once_only_one_is_logged(db):
    with claimledger.open(db) as ledger, serving(db) as served:
        disagree(ledger, "payee")
        users = [User(served, served.token("reviewer", f"r{number}")) for number in range(4)]
        pages = [user.first() for user in users]
        with ThreadPoolExecutor(4) as pool:
            told = list(pool.map(rule, users, pages, [0, 1, 0, 1]))
        assert sorted(it.status for it in told) == [200, 409, 409, 409]
        assert len(rulings(ledger)) == 1
        ledger.verify()


def test_a_new_side_stops_a_ruling_and_keeps_its_reason(desk):
    disagree(desk.ledger)
    page = desk.mia.first()
    desk.ledger.claim("K", "chief", "Cy", source="blog")
    told = rule(desk.mia, page, 1, "as I thought")
    assert (told.status, len(told.choices), rulings(desk.ledger)) == (409, 3, [])
    assert all(it in told.words for it in (CHANGED, "by agent", "Cy"))
    assert not any(it.get("type") == "radio" and "checked" in it for _, it in told.elements)
    desk.mia.send(told, "rule", choice=told.choices[0])
    assert [it.reason for it in desk.ledger.as_of().rulings()] == ["as I thought"]


def test_a_form_that_is_sent_twice_acts_once(desk):
    disagree(desk.ledger)
    page = desk.mia.first()
    for user, text in [(desk.mia, "one"), (desk.omar, "two"), (desk.mia, "one")]:
        user.send(page if user is desk.mia else user.first(), "note", text=text)
    assert [it.text for it in desk.ledger.as_of().queue()[0].notes] == ["one", "two"]
    assert all("Ruled for K, chief: Ben." in rule(desk.mia, page, 1).words for _ in "12")
    assert rulings(desk.ledger) == [("mia", "Ben", "standing")]


def test_a_rejection_does_not_undo_an_approval_that_came_first(desk):
    disagree(desk.ledger, "payee")
    rule(desk.mia, desk.mia.first(), 0)
    own, listed = desk.mia.first(tab="approvals"), desk.mia.get("/rulings")
    assert desk.mia.send(own, "approve", choice="approve", reason="mine").status == 422
    desk.omar.send(desk.omar.first(), "approve", choice="approve", reason="agreed")
    [revoke] = listed.forms
    for page, form in [(own, "approve"), (listed, revoke)]:
        told = desk.mia.send(page, form, reason="on second thoughts")
        assert (told.status, CHANGED in told.words, "omar" in told.words) == (409, True, True)
    assert rulings(desk.ledger) == [("mia", "Ada", "standing")]
    desk.mia.send(desk.mia.get("/rulings"), revoke, reason="wrong after all")
    assert rulings(desk.ledger) == [("mia", "Ada", "revoked")]


def test_an_assignment_does_not_silently_replace_another(desk):
    disagree(desk.ledger)
    hers, his = desk.mia.first(), desk.omar.first()
    desk.mia.send(hers, "assign", to="mia")
    told = desk.omar.send(his, "assign", to="omar")
    assert (told.status, "just been assigned to mia" in told.words) == (409, True)
    desk.omar.send(told, "assign", assignee="")
    assert desk.ledger.as_of().queue()[0].assignee is None


@pytest.mark.parametrize(
    ("tab", "form", "typed", "news"),
    [
        ("discrepancies", "dismiss", {}, "Dismissed the discrepancy"),
        ("discrepancies", "contest", {"subject": "Transfers", "predicate": "delay"}, "two claims"),
        ("unread", "dismiss", {}, "Dismissed the unread passage"),
        ("unread", "state", {"value": "Leeds", "negated": "on"}, "residence: not Leeds"),
        ("duplicates", "judge", {"choice": "link"}, "now one entity"),
        ("duplicates", "judge", {"choice": "distinguish"}, "now told apart"),
    ],
)
def test_a_doubt_is_settled_by_the_first_to_act(desk, tab, form, typed, news):
    define(desk.ledger)
    plant(desk.ledger, "Note:")
    hers, his = desk.mia.first(tab=tab), desk.omar.first(tab=tab)
    assert news in desk.mia.send(hers, form, reason="looked", **typed).words
    told = desk.omar.send(his, form, reason="late", **typed)
    assert (told.status, CHANGED in told.words, "by mia" in told.words) == (409, True, True)
    log = desk.ledger.as_of().log()
    assert not any(it.actor == "omar" for it in log if it.kind not in ("receipt", "definition"))


def test_a_form_links_only_the_sides_that_it_named(desk):
    for name in ("Rob Quill", "Robert Quill", "Elizabeth Vane", "Liz Vane"):
        desk.ledger.claim("K", "ceo", Entity(name), source=name)
    page, [conflict] = desk.mia.first(), desk.ledger.as_of().conflicts()
    first, second = (it for it in page.forms if it.startswith("link"))
    one, other = (it.names for it in conflict.likely_links)
    desk.ledger.distinguish(*one, reason="cousins")
    told = desk.mia.send(page, first, reason="as I typed")
    assert (told.status, CHANGED in told.words, "as I typed" in told.words) == (409, True, True)
    done = desk.mia.send(page, second, reason="a typo")
    assert f"{other[0].name} and {other[1].name} are now one entity" in done.words
    assert len(done.choices) == len(desk.ledger.as_of().conflicts()[0].values) == 3


@pytest.mark.parametrize("predicate", ["chief", "payee"])
def test_an_old_form_does_not_bring_back_a_ruling_that_was_revoked(desk, predicate):
    disagree(desk.ledger, predicate)
    page, [conflict] = desk.mia.first(), desk.ledger.as_of().conflicts()
    desk.ledger.revoke(
        desk.ledger.decide(conflict, "Ada", reason="r").ruling.entry, reason="forged"
    )
    told = rule(desk.mia, page, 0)
    assert (told.status, CHANGED in told.words, "forged" in told.words) == (409, True, True)
    assert rulings(desk.ledger) == [("agent", "Ada", "revoked")]
    assert "Ruled for" in rule(desk.mia, told, 0).words


def test_an_old_form_does_not_redo_a_link_or_a_claim_that_was_undone(desk):
    ledger, names = desk.ledger, ("Note: Kelpworks Holdings", "Note: Kelpworks Holding")
    define(ledger)
    plant(ledger, "Note:")
    pair, unread = desk.mia.first(tab="duplicates"), desk.mia.first(tab="unread")
    entity = desk.mia.get("/entity", name=names[0])
    [claim] = ledger.claim("K", "staff", 3, source="crm").claims
    own = desk.mia.get("/claim", id=claim.id)
    ledger.link(*names, reason="alike")
    ledger.unlink(*names, reason="not so")
    said = {"source": "Note: mail", "quote": "Leeds is behind me", "negated": True}
    for gone in (claim, *ledger.claim("Imara Doyle", "residence", "Leeds", **said).claims):
        ledger.retract(gone.id, reason="not so")
    ledger.claim("K", "staff", 3, source="crm")
    typed = {"choice": "link", "other": names[1], "value": "Leeds", "reason": "late"}
    for page, form in [(pair, "judge"), (entity, "judge"), (unread, "state"), (own, "retract")]:
        told = desk.mia.send(page, form, **typed)
        assert (told.status, CHANGED in told.words) == (409, True), form


def test_the_next_item_is_the_next_however_a_colleague_shifts_the_list(desk):
    define(desk.ledger)
    for firm, value in product("ABCDEFGH", ("Ada", "Ben")):
        desk.ledger.claim(firm, "chief", value, source=value)

    def settle(*firms):
        for firm in firms:
            desk.ledger.decide(desk.ledger.as_of().conflicts(firm)[0], "Ada", reason="r")

    fourth = desk.mia.get([it for it in desk.mia.get("/").links if "/item" in it][3])
    settle("A", "B", "C")
    page = rule(desk.mia, fourth, 0)
    assert page.words.startswith("E ·")
    page = desk.mia.get(page.keyed("j"))
    assert desk.mia.get(page.keyed("k")).words.startswith("E ·")
    settle("E", "F", "G")
    assert desk.mia.get(rule(desk.mia, page, 0).keyed("j")).words.startswith("H ·")


def test_a_scope_is_offered_only_what_it_can_do_and_told_who_will_see_it(desk):
    define(desk.ledger)
    plant(desk.ledger.within("bo"), "Note:")
    place = {"scope": "ana", "also": "bo"}
    for tab in ("unread", "discrepancies"):
        page = desk.mia.first(tab=tab, **place)
        assert page.forms.keys() == {"dismiss", "note", "assign"}
    assert all(it in page.words for it in ("Also reading bo", "goes in the scope ana"))
    pending = desk.mia.first(tab="approvals", **place)
    assert (pending.choices, desk.mia.get(pending.link("/claim")).forms) == (["approve"], {})
    rule(desk.mia, desk.mia.first(predicate="chief", **place), 0)
    assert len(desk.mia.get("/rulings", **place).forms) == 1
    whole = desk.mia.get("/rulings")
    assert (len(whole.forms), whole.words.count("It is in scope bo")) == (3, 2)
    assert "It is in scopes ana" in whole.words
    listed = desk.mia.get("/")
    assert "in scope bo" in listed.words
    assert "in any scope, can read" in desk.mia.get(listed.link("/item")).words


def test_rulings_that_were_logged_together_each_name_their_scope(desk):
    define(desk.ledger)
    for firm, source in product("AB", ("Ada", "Ben")):
        desk.ledger.within(firm).claim(firm, "chief", source, source=source)
    desk.ledger.decide_many(precedence=["Ada"])
    assert "It is in scope A" in desk.mia.get("/rulings", subject="A").words


@pytest.mark.parametrize("odd", ["Good\u202b works", "two\nlines"])
def test_a_field_holds_the_exact_text(desk, odd):
    [old] = desk.ledger.claim("K", "motto", odd, source="crm").claims
    page = desk.mia.get("/claim", id=old.id)
    desk.mia.send(page, "correct", value=page.forms["correct"][1]["value"] + "!", reason="r")
    assert [it.value for it in desk.ledger.get("K", "motto").values] == [f"{old.value}!"]


@pytest.mark.parametrize("reference", ["a\u202e\x85b", "two\nlines", " spaced "])
def test_an_action_leads_to_the_case_of_its_read_and_that_to_its_file(desk, reference):
    read = desk.ledger.as_of(reference=reference).get("K", "ceo")
    desk.ledger.record("approved", receipts=[read.receipt])
    case = desk.mia.get(address := desk.mia.get("/cases").link("/case"))
    assert desk.mia.get(case.link("/receipt")).link("/case") == address
    fields = {name: it.replace("\n", "\r\n") for name, it in case.lookups["/file"].items()}
    assert "attachment" in desk.mia.get("/file", **fields).reply.headers["content-disposition"]


def test_a_conflict_over_a_unique_value_is_ruled_for_a_holder(desk):
    desk.ledger.define("iban", unique=True)
    for holder in ("Ada", "Ben"):
        desk.ledger.claim(holder, "iban", "GB29", source=f"{holder}'s form")
    [item], page = desk.ledger.as_of().queue(), desk.mia.first()
    rule(desk.mia, page, 1)
    assert rulings(desk.ledger) == [("mia", item.sides[1].value, "standing")]


def test_a_correction_changes_only_what_was_edited(desk):
    subject = Entity("K", "gb-1")
    [old] = desk.ledger.claim(subject, "code", "0042", source="crm", valid_from="2025-03").claims
    hers, his = (user.get("/claim", id=old.id) for user in (desk.mia, desk.omar))
    refused = desk.mia.send(hers, "correct", valid_to="soon", reason="it ended")
    assert (refused.status, refused.forms["correct"][1]["valid_to"]) == (422, "soon")
    assert "Corrected to" in desk.mia.send(refused, "correct", valid_to="2025-09-01").words
    [new] = [it for it in desk.ledger.as_of().history(subject) if not it.retraction]
    assert (new.subject_id, new.value, new.value_type) == ("gb-1", old.value, old.value_type)
    assert (new.valid_from, new.valid_to, new.actor) == ("2025-03", "2025-09-01", "mia")
    told = desk.omar.send(his, "retract", reason="never so")
    assert (told.status, "Retracted by mia" in told.words) == (409, True)
    done = desk.omar.send(desk.omar.get("/claim", id=new.id), "retract", reason="never so")
    assert "Retracted by omar" in done.words


def test_nothing_is_changed_from_the_past(desk):
    disagree(desk.ledger)
    past = f"#{desk.ledger.position}"
    assert desk.mia.first(known_at=past).forms == {}
    page = desk.mia.first()
    action, fields = page.forms["rule"]
    page.forms["rule"] = f"{action}&known_at=%23{past[1:]}", fields
    assert (rule(desk.mia, page, 0).status, rulings(desk.ledger)) == (422, [])


def test_a_form_from_an_earlier_sign_in_keeps_what_was_typed(desk):
    disagree(desk.ledger)
    again = desk.user("mia")
    refused = rule(again, desk.mia.first(), 1, "typed at length")
    assert (refused.status, rulings(desk.ledger)) == (403, [])
    assert again.send(refused, "rule", choice=refused.choices[1]).status == 200
    assert [it.reason for it in desk.ledger.as_of().rulings()] == ["typed at length"]


def test_what_a_scoped_passage_says_is_logged_in_its_scope(desk):
    define(desk.ledger)
    for scope in ("ana", "bo"):
        plant(desk.ledger.within(scope), "Note:")
    page = desk.mia.first(tab="unread", scope="bo")
    writer = desk.user("bot", "writer")
    page = writer.get("/item", id=page.forms["state"][1]["item"])
    assert writer.send(page, "state", value="Leeds", negated="on").status == 200
    [denial] = [it for it in desk.ledger.as_of().history("Imara Doyle") if it.negated]
    assert (denial.citation.scope, denial.citation.source) == ("bo", "Note: mail")


def test_pages_show_nothing_that_was_erased_and_still_open(desk):
    define(desk.ledger)
    plant(desk.ledger, "Note:")
    before = desk.mia.crawl()
    desk.ledger.erase(entity="Note: Ada", reason="asked")
    desk.ledger.erase(entity="Imara Doyle", redact=True, reason="asked")
    for address in before:
        page = desk.mia.get(address)
        assert page.status in (200, 404), (address, page.words)
        assert "Ada" in address or "Note: Ada" not in page.words, address
        assert "lives in Leeds" not in page.words, address


@pytest.mark.parametrize(
    ("query", "typed"), [("scop=ana", {}), ("scope=ana&scope=", {}), ("", {"scope": "ana"})]
)
def test_a_scope_that_is_given_wrongly_shares_nothing(desk, query, typed):
    page = desk.mia.get("/documents")
    page.forms["upload"] = f"/documents?{query}", page.forms["upload"][1]
    sent = desk.mia.send(page, "upload", files={"files": ("own.txt", b"Private.")}, **typed)
    assert (sent.status, len(desk.ledger.as_of().sources())) == (422, 0)


def test_a_name_that_fits_several_entities_or_none_leads_somewhere(desk):
    for name in (Entity("Sam Roe", "1"), Entity("Sam Roe", "2"), "Sam Roe"):
        desk.ledger.claim(name, "staff", 1, source="crm")
    [gone] = desk.ledger.claim("Gone Ltd", "staff", 3, source="crm").claims
    desk.ledger.retract(gone.id, reason="never so")
    page = desk.mia.get("/entity", name="Sam Roe")
    assert all(it in page.words for it in ("ambiguous", "Sam Roe (id 1)", "Sam Roe (id 2)"))
    assert "retracted" in desk.mia.get("/entity", name="Gone Ltd").words
    assert desk.mia.get("/entity", name="Nobody").status == 404
    assert "Sam Roe" not in desk.mia.get("/", tab="duplicates").words
