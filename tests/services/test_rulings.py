"""Rulings, and the three anomalies that the TOKI paper (arXiv 2606.06240) names."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from itertools import cycle
from threading import Barrier

import pytest

from claimledger import ConflictChangedError, Entity, InputError, NotFoundError, RefusedError
from support.claims import answered


def say(ledger, value, source, subject="K", **details):
    return ledger.claim(subject, "ceo", value, source=source, **details).claims[0]


def the_conflict(ledger):
    [conflict] = ledger.as_of().conflicts()
    return conflict


@pytest.fixture
def disputed(ledger):
    say(ledger, "Ada", "registry"), say(ledger, "Ben", "press")
    return ledger


def test_a_ruling_decides_and_can_be_revoked(disputed):
    conflict = the_conflict(disputed)
    write = disputed.decide(conflict.id[:8], "ada", reason="filed")
    ruling = write.ruling
    assert (ruling.winner, ruling.actor, ruling.reason, ruling.state) == (
        "Ada",
        "tester",
        "filed",
        "standing",
    )
    assert set(ruling.claims) == {side.claims[0].id for side in conflict.values}
    answer = disputed.get("K", "ceo", policy="latest")
    assert (answered(answer), answer.preferred) == (("decided", ["Ada", "Ben"]), "Ada")
    assert [side.claims[0].state for side in answer.values] == ["upheld", "overruled"]
    assert (the_conflict(disputed).id, the_conflict(disputed).ruling) == (conflict.id, ruling)
    assert disputed.require("K", "ceo") == "Ada"
    assert disputed.decide(conflict, conflict.values[0], reason="again").duplicate
    with pytest.raises(ConflictChangedError, match=f"first revoke ruling {ruling.entry}"):
        disputed.decide(conflict, "Ben", reason="I disagree")

    assert disputed.revoke(ruling, reason="forged").ruling.revocation.reason == "forged"
    assert disputed.revoke(ruling.entry, reason="again").duplicate
    assert disputed.get("K", "ceo").status == "contested"
    assert disputed.as_of(write.position).get("K", "ceo").status == "decided"
    disputed.verify()


def test_a_ruling_on_a_conflict_that_has_changed_fails_cleanly(disputed):
    seen = the_conflict(disputed)
    late = say(disputed, "Ben", "court")
    with pytest.raises(ConflictChangedError, match=f"changed at position {disputed.position}"):
        disputed.decide(seen, "Ada", reason="filed")
    assert not disputed.as_of().log(kind="ruling")
    disputed.retract(late.id, reason="another K")
    assert disputed.decide(seen, "Ada", reason="filed").ruling.state == "standing"


@pytest.mark.parametrize(
    ("value", "details", "status"),
    [
        ("Ada", {}, "decided"),
        ("Ben", {"modality": "hedged"}, "decided"),
        ("Ben", {"negated": True}, "decided"),
        ("Ben", {}, "contested"),
        ("Cy", {}, "contested"),
        ("Ada", {"negated": True}, "contested"),
        ("Cy", {"valid_to": "2999"}, "contested"),
    ],
)
def test_a_ruling_lapses_when_an_unseen_claim_disagrees_with_its_winner(
    memory, value, details, status
):
    say(memory, "Ada", "registry"), say(memory, "Ben", "press")
    memory.decide(the_conflict(memory), "Ada", reason="filed")
    say(memory, value, "late", **details)
    assert memory.get("K", "ceo").status == status
    assert (
        memory.as_of()
        .why("K", "ceo")
        .rulings[0]
        .state.endswith({"decided": "standing", "contested": "lapsed"}[status])
    )


def test_a_ruling_covers_only_its_own_conflict(memory):
    for value, years in [("Ada", (2020, 2023)), ("Ben", (2021, 2024)), ("Cy", (2022, 2025))]:
        say(memory, value, value, valid_from=f"{years[0]}-01-01", valid_to=f"{years[1]}-01-01")
    memory.decide(memory.as_of().conflicts()[1], "Ben", reason="minutes")
    assert [each.status for each in memory.as_of().conflicts()] == [
        "contested",
        "decided",
        "contested",
    ]


def test_a_ruling_on_a_unique_value_names_its_holder(ledger):
    ledger.define("passport", unique=True)
    for holder in ("Ana", "Tor"):
        ledger.claim(holder, "passport", "P-1", source=holder)
    ledger.decide(the_conflict(ledger), "Tor", reason="saw it")
    assert ledger.require("Tor", "passport") == "P-1"
    assert (ledger.get("Ana", "passport").status, ledger.get("Ana", "passport").preferred) == (
        "decided",
        None,
    )
    with pytest.raises(RefusedError, match="a ruling went against it"):
        ledger.require("Ana", "passport")
    ledger.claim("Lev", "passport", "P-1", source="Lev")
    assert {fact.status for fact in ledger.as_of().facts()} == {"contested"}


def test_a_bad_ruling_is_refused(disputed):
    conflict, position = the_conflict(disputed), disputed.position
    for arguments, error, message in [
        ({"winner": "Cy", "reason": "r"}, InputError, "name one of: Ada; Ben"),
        ({"winner": "Ada"}, InputError, "the reason"),
        ({"reason": "r"}, InputError, "the winner"),
        ({"judge": lambda conflict: "Ada"}, InputError, "judge_id"),
        ({"judge": lambda conflict: "Cy", "judge_id": "j"}, InputError, "name one of"),
        ({"judge": lambda conflict: 1 / 0, "judge_id": "j"}, ZeroDivisionError, "zero"),
    ]:
        with pytest.raises(error, match=message):
            disputed.decide(conflict, **arguments)
    with pytest.raises(NotFoundError, match="no conflict"):
        disputed.decide("0" * 8, "Ada", reason="r")
    with pytest.raises(NotFoundError, match="entry 1 is no ruling"):
        disputed.revoke(1, reason="r")
    assert disputed.position == position


def fickle(answers):
    def judge(conflict):
        judge.calls += 1
        return next(verdicts)

    verdicts, judge.calls = cycle(answers), 0
    return judge


@pytest.mark.parametrize("first", [("Ada", "the registry is official"), None])
def test_replay_inconsistency_a_judge_that_flips_gives_one_verdict(disputed, open_ledger, first):
    judge, conflict = fickle([first, "Ben"]), the_conflict(disputed)
    verdict = disputed.decide(conflict, judge=judge, judge_id="model-1").ruling
    assert (verdict.judge, verdict.state) == ("model-1", "standing" if first else "abstained")
    again = open_ledger("default").decide(conflict.id, judge=judge, judge_id="model-1")
    assert (again.duplicate, again.ruling) == (True, verdict)
    disputed.revoke(verdict, reason="try again")
    assert disputed.decide(conflict, judge=judge, judge_id="model-1").ruling.state == "revoked"
    assert judge.calls == 1
    assert disputed.decide(conflict, judge=judge, judge_id="model-2").ruling.winner == "Ben"


def test_replay_inconsistency_racing_threads_ask_once(disputed, open_ledger):
    judge, conflict, start = fickle(["Ada", "Ben"]), the_conflict(disputed), Barrier(4)

    def ask(ledger):
        start.wait()
        return ledger.decide(conflict, judge=judge, judge_id="model").ruling

    with ThreadPoolExecutor(4) as pool:
        verdicts = set(pool.map(ask, [open_ledger("default") for _ in range(4)]))
    assert (len(verdicts), judge.calls) == (1, 1)


def test_replay_inconsistency_racing_processes_log_one_verdict(db, disputed):
    conflict = the_conflict(disputed)
    rival = f"""
import claimledger
with claimledger.open({db!r}) as ledger:
    ledger.decide({conflict.id!r}, judge=lambda conflict: "Ben", judge_id="model")
"""

    def overtaken(conflict):
        subprocess.run([sys.executable, "-c", rival], check=True)
        return "Ada"

    write = disputed.decide(conflict, judge=overtaken, judge_id="model")
    assert (write.duplicate, write.ruling.winner) == (True, "Ben")
    assert len(disputed.as_of().log(kind="ruling")) == 1


def test_belief_drift_skew_evidence_that_arrives_while_a_judge_thinks(disputed):
    def slow(conflict):
        say(disputed, "Ben", "court")
        return "Ada"

    with pytest.raises(ConflictChangedError):
        disputed.decide(the_conflict(disputed), judge=slow, judge_id="model")
    assert disputed.get("K", "ceo").status == "contested"


def test_belief_drift_skew_a_ruling_that_races_evidence_leaves_no_stale_winner(ledger):
    for round_ in range(10):
        subject, start = f"K{round_}", Barrier(2)
        say(ledger, "Ada", "registry", subject), say(ledger, "Ben", "press", subject)
        [conflict] = ledger.as_of().conflicts(subject)

        def rule(conflict=conflict, start=start):
            start.wait()
            with suppress(ConflictChangedError):
                ledger.decide(conflict, "Ada", reason="filed")

        with ThreadPoolExecutor(1) as pool:
            ruling = pool.submit(rule)
            start.wait()
            say(ledger, "Ben", "court", subject)
            ruling.result()
        answer = ledger.get(subject, "ceo")
        assert (answer.status, answer.preferred) == ("contested", None)
    ledger.verify()


def test_audit_erasure_every_loser_can_be_read_after_any_chain_of_rulings(ledger):
    quotes = {}
    for name in ("Ada Roe", "Ben Roe", "Cy Roe", "Di Roe"):
        quotes[name] = f"{name} is the CEO of Kelpworks Ltd."
        ledger.ingest(quotes[name], name)
        if len(quotes) > 1:
            first = ledger.decide(the_conflict(ledger), "Ada Roe", reason="first thought")
            ledger.revoke(first.ruling, reason="second thought")
            ledger.decide(the_conflict(ledger), name, reason="newest")
    view = ledger.as_of()
    answer, account = view.get("Kelpworks Ltd", "ceo"), view.why("Kelpworks Ltd", "ceo")
    assert answer.preferred == "Di Roe"
    for claims in (
        [side.claims[0] for side in answer.values],
        view.history("Kelpworks Ltd"),
        [claim for claim in view.search("Di").items[0].claims if claim.predicate == "ceo"],
        [testimony.claim for testimony in account.testimony],
    ):
        assert {claim.value: claim.citation.quote for claim in claims} == quotes
    assert [r.state for r in account.rulings] == ["revoked", "lapsed"] * 2 + ["revoked", "standing"]


def test_require_gives_the_value_or_refuses_with_the_evidence(memory, clock):
    clock("2025-06-01T00:00Z")
    memory.define("ceo", policy="latest")
    say(memory, "Ada", "a", "Contested"), say(memory, "Ben", "b", "Contested")
    say(memory, "Ada", "a", "Uncertain", valid_from="2025")
    say(memory, "Ada", "a", "Refuted", negated=True)
    (
        say(memory, "Ada", "a", Entity("Ambiguous", "1")),
        say(memory, "Ada", "a", Entity("Ambiguous", "2")),
    )
    say(memory, "Ada", "registry", "Stale", seen_at="2020-01-01", trust=90)
    say(memory, "Ada", "blog", "Stale", seen_at="2025-05-01", trust=10)
    say(memory, "Ada", "blog", "Untrusted")
    for subject in "Unknown Contested Uncertain Refuted Ambiguous Stale Untrusted".split():
        with pytest.raises(
            RefusedError, match=f"^{subject}, ceo is {subject.lower()}: "
        ) as refusal:
            memory.require(subject, "ceo", max_age="90d", min_trust=50)
        copy = pickle.loads(pickle.dumps(refusal.value))
        assert (copy.cause, copy.answer) == (subject.lower(), refusal.value.answer)
        assert copy.answer.values == memory.get(subject, "ceo").values
    assert memory.require("Stale", "ceo", max_age=timedelta(31)) == "Ada"
    assert memory.require("Stale", "ceo", min_trust=90) == "Ada"
    for name in ("Norvane", "Kelpworks"):
        memory.claim("Ana", "employer", name, source="a")
    with pytest.raises(RefusedError, match="is plural"):
        memory.require("Ana", "employer")
    with pytest.raises(InputError, match="max_age is 90"):
        memory.require("Stale", "ceo", max_age=90)


def test_a_winner_must_leave_no_rivals_standing(disputed):
    say(disputed, "Cy", "blog"), say(disputed, "Ada", "court", negated=True)
    with pytest.raises(InputError, match="would leave other sides in conflict"):
        disputed.decide(the_conflict(disputed), "not Ada", reason="court")
    assert not disputed.as_of().log(kind="ruling")


def test_within_a_tolerance_the_winner_or_the_most_trusted_value_is_required(memory):
    memory.define("fee", tolerance=1)
    memory.claim("K", "fee", 10, source="a", trust=90), memory.claim("K", "fee", 11, source="b")
    assert memory.require("K", "fee") == "10"
    memory.claim("K", "fee", 12, source="c", trust=5)
    memory.decide(the_conflict(memory), "12", reason="invoice")
    assert memory.require("K", "fee") == "12"


def test_a_sighting_in_the_far_future_is_not_fresh(memory):
    say(memory, "Ada", "a", valid_from="2001", seen_at="2999-01-01")
    with pytest.raises(RefusedError, match="is stale"):
        memory.require("K", "ceo", max_age="1d")


def test_a_judge_is_not_asked_again_when_only_the_interval_shrinks(memory):
    say(memory, "Ada", "a", valid_from="2020"), say(memory, "Ben", "b", valid_from="2020")
    judge = fickle([None])
    memory.decide(the_conflict(memory), judge=judge, judge_id="j")
    say(memory, "Cy", "c", valid_from="2024-01-01")
    assert memory.decide(the_conflict(memory), judge=judge, judge_id="j").duplicate


@pytest.mark.parametrize("winner", ["Dana Royle", "D. Royle"])
def test_the_winner_may_be_named_by_any_of_its_linked_names(memory, winner):
    for name in ("Dana Royle", "D. Royle", "Piet Smalberg"):
        memory.claim("Tain Ltd", "ceo", name, source=name)
    memory.link("Dana Royle", "D. Royle", reason="one passport")
    memory.decide(memory.as_of().conflicts()[0], winner, reason="the register says so")
    assert memory.get("Tain Ltd", "ceo").preferred == "D. Royle"
