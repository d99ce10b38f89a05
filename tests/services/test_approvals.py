"""Four eyes: a ruling that counts only once a second actor approves it."""

import pytest

from claimledger import ConflictChangedError, InputError, RefusedError


def say(ledger, value, source, **details):
    return ledger.claim("Kelp Ltd", "ceo", value, source=source, **details).claims[0]


def rule(ledger, winner="Ada"):
    [conflict] = ledger.as_of().conflicts()
    return ledger.decide(conflict, winner, reason="filed").ruling


def states(ledger):
    return [ruling.state for ruling in ledger.as_of().rulings()]


@pytest.fixture
def ana(open_ledger):
    ledger = open_ledger("default", actor="Ana Roe")
    ledger.define("ceo", four_eyes=True)
    say(ledger, "Ada", "registry"), say(ledger, "Ben", "press")
    return ledger


@pytest.fixture
def bo(ana, open_ledger):
    return open_ledger("default", actor="bo")


def test_a_ruling_counts_from_its_approval(ana, bo):
    ruling = rule(ana)
    before = ana.as_of()
    assert (ruling.state, ruling.four_eyes, ruling.approval) == ("pending", True, None)
    assert rule(bo) == ruling  # to choose alike is not to approve
    [conflict] = before.conflicts()
    assert (conflict.status, conflict.preferred) == ("contested", None)
    assert [(it.entry, it.chosen) for it in conflict.pending] == [(ruling.entry, "Ada")]
    with pytest.raises(RefusedError, match="contested"):
        ana.require("Kelp Ltd", "ceo")

    write = bo.approve(ruling, reason="checked")
    approval = write.ruling.approval
    assert (write.ruling.entry, write.ruling.state) == (ruling.entry, "standing")
    assert (approval.actor, approval.reason, approval.entry) == ("bo", "checked", write.position)
    assert ana.require("Kelp Ltd", "ceo") == "Ada"
    assert ana.get("Kelp Ltd", "ceo").reason == "Ana Roe ruled for Ada, and bo approved: filed"
    assert ana.as_of().why("Kelp Ltd", "ceo").rulings == (write.ruling,)
    assert bo.approve(ruling.entry, reason="again").duplicate
    assert list(before.conflicts()) == [conflict]
    with pytest.raises(InputError, match=f"is the approval of ruling {ruling.entry}"):
        bo.revoke(approval.entry, reason="wrong number")
    ana.verify(), ana.rebuild()
    assert ana.get("Kelp Ltd", "ceo").status == "decided"
    assert ana.revoke(ruling, reason="forged").ruling.state == "revoked"
    assert ana.get("Kelp Ltd", "ceo").status == "contested"


def test_no_one_approves_their_own(ana, open_ledger):
    ruling = rule(ana)
    others = [
        open_ledger("default", actor=name) for name in ("ANA  ROE", "ana\u200broe", "Ａna Roe")
    ]
    for same in (ana, ana.within("desk"), *others):
        with pytest.raises(InputError, match="another actor has to approve"):
            same.approve(ruling, reason="mine")
    assert states(ana) == ["pending"]


def test_a_judges_verdict_waits_too(ana, bo, open_ledger):
    [conflict] = ana.as_of().conflicts()
    assert ana.decide(conflict, judge=lambda _: None, judge_id="shy").ruling.state == "abstained"
    ruling = ana.decide(conflict, judge=lambda _: "Ben", judge_id="model").ruling
    assert ana.decide(conflict, judge=pytest.fail, judge_id="model").ruling == ruling
    for party in (ana, open_ledger("default", actor="Model")):
        with pytest.raises(InputError, match="another actor"):
            party.approve(ruling, reason="mine")
    assert bo.approve(ruling, reason="checked").ruling.judge == "model"
    assert ana.require("Kelp Ltd", "ceo") == "Ben"


def test_only_a_ruling_that_would_stand_is_approved(ana, bo):
    rejected = bo.revoke(rule(ana), reason="no").ruling
    with pytest.raises(ConflictChangedError, match="was revoked by bo"):
        bo.approve(rejected, reason="yes")

    lapsed, rival = rule(ana), say(ana, "Ben", "blog")
    with pytest.raises(ConflictChangedError, match="has lapsed"):
        bo.approve(lapsed, reason="yes")
    [conflict] = ana.as_of().conflicts()
    assert (conflict.pending, [it.id for it in conflict.lapsed.lapsed_by]) == ((), [rival.id])

    first, second = rule(ana), rule(bo, "Ben")
    say(ana, "Ada", "filing")  # which the second did not see, and which only bears the first out
    assert states(ana) == ["revoked", "lapsed", "pending", "lapsed"]
    third = rule(bo, "Ben")
    assert len(ana.as_of().conflicts()[0].pending) == 2
    bo.approve(first, reason="yes")
    for late in (second, third):
        with pytest.raises(ConflictChangedError, match="is moot"):
            ana.approve(late, reason="yes")
    assert ana.require("Kelp Ltd", "ceo") == "Ada"
    ana.verify()


def test_the_setting_binds_only_later_rulings(ana, bo):
    pending = rule(ana)
    ana.define("ceo", four_eyes=False)
    assert states(ana) == ["pending"]
    alone = rule(ana)
    ana.define("ceo", four_eyes=True)
    assert states(ana) == ["moot", "standing"]
    with pytest.raises(InputError, match="needs no approval"):
        bo.approve(alone, reason="yes")
    ana.revoke(alone, reason="made alone")
    assert bo.approve(pending, reason="yes").ruling.state == "standing"


def test_a_scopes_copy_of_a_built_in_predicate_does_not_lift_it(open_ledger):
    ledger = open_ledger()
    early, late = ledger.within("early"), ledger.within("late")
    say(early, "Ada", "registry"), say(early, "Ben", "press")
    ledger.define("ceo", four_eyes=True)
    late.ingest("The CEO of Kelp Ltd is Ada Roe.", source="registry"), say(late, "Ben", "press")
    assert [rule(scope, "Ben").state for scope in (early, late)] == ["pending"] * 2


@pytest.mark.parametrize(("erased", "left"), [("proposer", []), ("approver", ["pending"])])
def test_erasing_either_entry_undoes_the_decision(ana, bo, erased, left):
    home = ana.within("proposer") if erased == "proposer" else ana
    approver = bo.within("approver", also=["proposer"])
    approval = approver.approve(rule(home), reason="a secret").ruling.approval
    assert ana.get("Kelp Ltd", "ceo").status == "decided"
    assert ana.within("other").get("Kelp Ltd", "ceo").status == "contested"
    bo.as_of(receipts=True).rulings()
    ana.verify()

    assert approval.entry in ana.erase(scope=erased, reason="request").entries
    assert (ana.get("Kelp Ltd", "ceo").status, states(ana)) == ("contested", left)
    assert "a secret" not in str(ana.as_of().log().to_dict())
    ana.verify()


def test_an_approval_is_seen_only_with_its_ruling(ana, bo):
    desk = ana.within("desk")
    bo.approve(rule(desk), reason="checked")
    assert desk.get("Kelp Ltd", "ceo").status == "decided"
    assert not ana.within("other").as_of().log(kind="ruling")
    ana.verify()


def test_a_ruling_is_still_told_after_some_of_its_claims_are_erased(ana, bo):
    say(ana, "Cy", "blog")
    ruling = rule(ana)
    ana.erase(source="registry", reason="request")
    [left] = ana.as_of().rulings()
    assert (left.state, left.chosen, sorted(left.over)) == ("lapsed", None, ["Ben", "Cy"])
    with pytest.raises(ConflictChangedError, match="has lapsed"):
        bo.approve(ruling, reason="checked")
    ana.verify()


def test_a_ruling_is_pending_where_an_older_one_covers_part_of_its_conflict(ana, bo):
    ana.retract(source="press", reason="undated")
    say(ana, "Ben", "press", valid_from="2021-01-01", seen_at="2021-01-01")
    bo.approve(rule(ana), reason="checked")
    say(ana, "Ben", "blog", valid_from="2023-01-01")
    again = rule(ana)
    assert states(ana) == ["partly lapsed", "pending"]
    assert bo.approve(again, reason="checked").ruling.state == "standing"


def test_an_approval_may_join_the_scopes_of_its_ruling_to_its_own(ana, bo):
    say(ana.within("one"), "Cy", "blog")
    ruling = rule(ana.within("two", also=["one"]))
    bo.within("three", also=["one", "two"]).approve(ruling, reason="checked")
    assert states(ana) == ["standing"]
    assert states(ana.within("two", also=["one"])) == ["pending"]
    ana.verify()


def test_erasing_an_actor_keeps_what_stood_and_lets_nothing_more_be_approved(ana, bo):
    stood = bo.approve(rule(ana), reason="checked").ruling
    for value in ("Ada", "Ben"):
        ana.claim("Tarn Ltd", "ceo", value, source=value)
    waiting = ana.decide(ana.as_of().conflicts("Tarn Ltd")[0], "Ada", reason="filed").ruling
    bo.erase(entity="Ana Roe", reason="request")
    assert bo.get("Kelp Ltd", "ceo").conflicts[0].ruling.approval == stood.approval
    with pytest.raises(InputError, match="has been erased"):
        ana.approve(waiting, reason="under a name that is new again")
    bo.verify()
