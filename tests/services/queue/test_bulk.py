"""Settling many items at once, by rows or by a policy."""

from contextlib import suppress

import pytest

from claimledger import InputError
from support.queues import rivals, rows_of, saved, with_every_kind

START = "2018-01-01"
WORDS = {"conflict": "B", "approval": "approve", "duplicate": "link"}


def winners(ledger):
    return {it.subject: it.preferred for it in ledger.as_of().conflicts() if it.ruling}


def refusals(report):
    return {each.place: each.reason for each in report.refused}


def test_a_sheet_settles_every_kind_and_loading_it_again_does_nothing(ledger, open_ledger):
    with_every_kind(ledger, open_ledger("default", actor="bo"))
    rows = rows_of(ledger.as_of().queue())
    for row in rows:
        row |= {"winner": WORDS.get(row["kind"], "Dismiss"), "reason": "checked", "note": "done"}
    start = ledger.position
    trial = ledger.decide_many(saved(rows), dry_run=True)
    assert (ledger.position, trial.position, ledger.as_of().queue().total) == (start, start, 5)
    report = ledger.decide_many(saved(rows))
    assert (report.settled, report.refused) == (trial.settled, ())
    assert [it.choice for it in report.settled] == [
        "Ivo Marsh",
        "approve",
        "dismiss",
        "link",
        "dismiss",
    ]
    assert ledger.as_of().queue().total == 0
    again = ledger.decide_many(saved(rows))
    assert (again.duplicate, again.settled, again.refused) == (5, (), ())
    assert again.position == report.position == ledger.position
    ledger.verify()


def test_bad_and_changed_rows_are_refused_by_line_and_the_rest_go_through(memory):
    for name in "ABCDEFGH":
        rivals(memory, f"Firm {name}", "chair", "Dana Royle", "Dana Royle", "Ivo Marsh")
    rows = rows_of(memory.as_of().queue(kind="conflict"))
    for row in rows:
        row |= {"winner": "A", "reason": "minutes"}
    memory.claim("Firm B", "chair", "Ivo Marsh", source="press")
    memory.decide(rows[2]["id"].removeprefix("conflict-"), "Ivo Marsh", reason="phoned")
    rows[3]["winner"], rows[4]["reason"], rows[5]["winner"] = "Ines", "", ""
    rows[6] |= {"winner": "", "reason": ""}
    report = memory.decide_many(saved(rows))
    causes = [
        "has changed since",
        "decided by tester",
        "none of the sides",
        "no reason",
        "no winner",
    ]
    assert list(refusals(report)) == [f"line {number}" for number in range(3, 8)]
    assert all(cause in it.reason for cause, it in zip(causes, report.refused, strict=True))
    assert ([it.place for it in report.settled], report.blank) == (["line 2", "line 9"], 1)
    assert winners(memory) == {
        "Firm A": "Dana Royle",
        "Firm C": "Ivo Marsh",
        "Firm H": "Dana Royle",
    }
    assert memory.decide_many(saved(rows), reason="as agreed").settled[0].reason == "as agreed"


def test_no_row_makes_a_later_one_look_changed(memory):
    rivals(memory, "Tain", "chair", "Piet Smalberg", "Piet Smallberg", "Ivo Marsh", since=START)
    memory.claim("Tain", "chair", "Ines Duarte", source="press", valid_from=START, valid_to="2020")
    rows = rows_of(memory.as_of().queue())
    rows.sort(key=lambda row: row["kind"] != "duplicate")
    assert [row["kind"] for row in rows] == ["duplicate", "conflict", "conflict"]
    for row, winner in zip(rows, ("link", "Ivo Marsh", "Ivo Marsh"), strict=True):
        row["winner"] = winner
    assert len(memory.decide_many(rows, reason="checked").settled) == 3
    assert memory.as_of().queue().total == 0
    assert memory.decide_many(rows, reason="checked").duplicate == 3


def test_rows_that_contradict_each_other_are_refused_and_repeats_count_once(memory):
    one, other = (rivals(memory, name, "chair", "Dana", "Ivo") for name in ("Tain", "Orrin"))
    given = [(one, "Dana"), (other, "Ivo"), (one, "Ivo"), (other, "ivo")]
    report = memory.decide_many(({"id": it.id, "winner": won} for it, won in given), reason="seen")
    assert refusals(report) == {
        "row 1": "row 3 says otherwise of the same item; make them agree",
        "row 3": "row 1 says otherwise of the same item; make them agree",
    }
    assert (winners(memory), report.duplicate) == ({"Orrin": "Ivo"}, 1)


def test_a_row_whose_id_was_sorted_apart_from_it_is_refused(memory):
    for name in ("Tain", "Orrin"):
        rivals(memory, name, "chair", "Dana", "Ivo")
    first, second = (row | {"winner": "A"} for row in rows_of(memory.as_of().queue()))
    report = memory.decide_many([first | {"id": second["id"]}], reason="seen")
    assert "that of Orrin, chair, not of Tain, chair" in report.refused[0].reason


def test_a_sheet_shares_out_the_work_even_of_a_conflict_that_has_changed(memory):
    rivals(memory, "Tain", "chair", "Dana", "Ivo")
    [row] = rows_of(memory.as_of().queue())
    memory.claim("Tain", "chair", "Ines", source="press")
    sheet = [row | {"note": "ask the registry", "assign": "bo"}]
    assert [len(memory.decide_many(sheet).settled) for _ in range(2)] == [1, 0]
    [row] = rows_of(memory.as_of().queue())
    assert (row["assigned so far"], row["notes so far"]) == ("bo", "tester: ask the registry")
    memory.decide_many([row | {"assign": "Nobody"}])
    assert memory.as_of().queue()[0].assignee is None


def test_under_four_eyes(ledger, open_ledger):
    ledger.define("chair", four_eyes=True)
    item = rivals(ledger, "Tain", "chair", "Dana", "Dana", "Ivo")
    assert [it.pending for it in ledger.decide_many(policy="evidence").settled] == [True]
    assert ledger.decide_many(policy="evidence").settled == ()
    ledger.decide_many([{"id": item.id, "winner": "B", "reason": "on second thoughts"}])
    rows = [row | {"winner": "approve"} for row in rows_of(ledger.as_of().queue())]
    assert "another actor has to" in ledger.decide_many(rows, reason="mine").refused[0].reason
    bo = open_ledger("default", actor="bo")
    assert len(bo.decide_many(rows, reason="both").refused) == 2
    rows[0]["winner"] = "reject"
    assert len(bo.decide_many(rows, reason="checked").settled) == 2
    assert bo.decide_many(rows, reason="checked").duplicate == 2
    late = bo.decide_many([rows[1] | {"winner": "reject"}], reason="stale")
    assert "no longer awaits approval" in late.refused[0].reason
    assert winners(ledger) == {"Tain": "Ivo"}


def test_a_policy_rules_on_a_selection_and_leaves_ties_open(memory):
    rivals(memory, "Tain", "chair", "Dana Royle", "Dana Royle", "Ivo Marsh")
    rivals(memory, "Orrin", "grade", "good", "good", "poor")
    for source, name in (("north", "Ines Duarte"), ("south", "Ravi Menon")):
        memory.claim("Norvane", "chair", name, source=source)
    trial = memory.decide_many(policy="evidence", predicate="chair", dry_run=True)
    assert not winners(memory)
    report = memory.decide_many(policy="evidence", predicate="chair")
    assert (report.settled, winners(memory)) == (trial.settled, {"Tain": "Dana Royle"})
    assert [(it.about, it.reason[:5]) for it in report.undecided] == [("Norvane, chair", "a tie")]
    assert memory.as_of().rulings()[0].reason == "preferred by the evidence policy"
    memory.decide_many(precedence=["south"], subject="Norvane")
    assert winners(memory) == {"Tain": "Dana Royle", "Norvane": "Ravi Menon"}


def test_a_policy_says_which_names_the_ledger_does_not_have(memory):
    rivals(memory, "Tain", "chair", "Dana", "Ivo", since=START)

    def noted(**options):
        return [note.text for note in memory.decide_many(dry_run=True, **options).notes]

    assert noted(precedence=["site 2", "site 1"], predicate="chair") == []
    assert noted(precedence=["site 1", "press"]) == ["no live source is named 'press'"]
    assert "did you mean 'chair'?" in noted(policy="latest", predicate="chiar")[0]
    assert "no claim names Tian" in noted(policy="latest", subject="Tian")[0]
    with pytest.raises(InputError, match="did you mean 'site 1'"):
        noted(precedence=["Site 1", "site 2"])
    [settled] = memory.decide_many(precedence=["site 2"]).settled
    assert settled.about == "Tain, chair, from 2018-01-01"


def test_a_restricted_ledger_settles_only_what_it_sees(memory):
    shared = rivals(memory, "Tain", "chair", "Dana", "Ivo")
    for name in ("Dana", "Ivo"):
        memory.within("fraud").claim("Orrin", "chair", name, source=name)
    rows = [{"id": it.id, "winner": "Ivo"} for it in memory.as_of().queue()]
    ana = memory.within("user/ana")
    report = ana.decide_many(rows, reason="seen")
    assert [it.item for it in report.settled] == [shared.id]
    assert "there is no conflict" in report.refused[0].reason
    assert (ana.as_of().queue().total, memory.within("fraud").as_of().queue().total) == (0, 2)


def test_it_is_undone_with_the_transaction_that_it_is_in(memory):
    rivals(memory, "Tain", "chair", "Dana", "Dana", "Ivo")
    with suppress(KeyError), memory.transaction():
        memory.decide_many(policy="evidence", dry_run=True)
        assert len(memory.decide_many(policy="evidence").settled) == 1
        raise KeyError
    assert not winners(memory)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a sheet or a policy"),
        ({"rows": [], "policy": "latest"}, "either a sheet or a policy"),
        ({"rows": [], "predicate": "chair"}, "leave it out with a sheet"),
        ({"policy": "keep"}, "prefers no side"),
        ({"policy": "precedence"}, "no order of sources"),
        ({"rows": {"id": "abcdef12"}}, "a list of rows"),
        ({"rows": "id,winner\n"}, "give its bytes"),
        ({"rows": "missing.csv"}, "missing.csv: there is no such file"),
    ],
)
def test_bad_arguments(memory, arguments, message):
    rivals(memory, "Tain", "chair", "Dana", "Ivo")
    with pytest.raises(InputError, match=message):
        memory.decide_many(**arguments)
