"""Versions of a source: comparing them, and what search and `diff` make of them."""

import textwrap
from datetime import date

import pytest

from claimledger import InputError, NotFoundError
from claimledger.retrieve.search import versions
from claimledger.retrieve.versions.alignment import Alignment
from claimledger.retrieve.versions.comparison import aligned
from claimledger.retrieve.versions.sentences import sentences_of

OLD = "Refunds are paid within 5 days. Parking is free. Dogs are welcome."
NEW = "Dogs are welcome. Refunds are paid within 10 days. Bring your own towel."
PROSE = (
    "Dr. Roe met J. Vane of the U.S. Navy - and no one else - on 3 Jan. 2024. The fee is 30. "
    "Note: it covers (a) fuel and (b) berths, e.g. No. 5. Ask for the Harbour Terms: they are "
    'free. Is it "fair?" She thinks so!'
)


def differences(old, new):
    found = Alignment(sentences_of(old), sentences_of(new)).differences()
    return [(a and old[a.start : a.end], b and new[b.start : b.end]) for a, b in found]


def summary(evidence):
    return [(item.time, item.labels) for item in evidence.items]


@pytest.fixture
def terms(memory):
    memory.ingest(NEW, "terms", time="2025-01-01")
    memory.ingest(OLD, "terms", time="2024-01-01")
    return memory


@pytest.mark.parametrize("indent", ["", "> "])
def test_no_wrapping_is_a_change(indent):
    for width in range(8, 90):
        how = {"break_long_words": False, "initial_indent": indent, "subsequent_indent": indent}
        assert differences(PROSE, textwrap.fill(PROSE, width, **how)) == [], width


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1. Sign it.\n2. Post it.", "1. Post it.\n1. Sign it.", []),
        ("| a | b |\n|-|-|\n| x | 1 |", "|a|b|\n|:---|---:|\n|x   |   1|", []),
        (
            "| Gold | 5 | no |\n| Tin | 1 | no |",
            "| Tin | 1 | no |\n| Gold | 7 | yes |",
            [("| Gold | 5 | no |", "| Gold | 7 | yes |")],
        ),
        ("Name: Ana\nTown: York", "Name: Ana\nTown: Cork", [("Town: York", "Town: Cork")]),
        (
            "Ana paid\nLev owes 5\nPiet paid",
            "Ana paid\nLev owes 7\nPiet paid",
            [("Lev owes 5", "Lev owes 7")],
        ),
        ("## Fees\nIt is free.", "## Our fees\nIt is free.", [("Fees", "Our fees")]),
        ("It costs\n30. Pay.", "It costs\n40. Pay.", [("It costs\n30.", "It costs\n40.")]),
        (
            "Fees\nThe fee is 5 a day.",
            "Fees\nThe fee is 6 a day.",
            [("The fee is 5 a day.", "The fee is 6 a day.")],
        ),
        ("Dogs may enter.", "No Dogs may enter.", [("Dogs may enter.", "No Dogs may enter.")]),
        ("It is -5 now.", "It is 5 now.", [("It is -5 now.", "It is 5 now.")]),
        ("Pay now. Wait. Pay now.", "Pay now. Wait.", [("Pay now.", None)]),
        ("退款需要五天。谢谢。", "退款需要十天。谢谢。", [("退款需要五天。", "退款需要十天。")]),
    ],
)
def test_what_is_a_change(old, new, expected):
    assert differences(old, new) == expected


def test_compare_cites_the_last_two_by_time_and_replays(ledger):
    ledger.ingest(NEW, "terms", time="2025-01-01")
    ledger.ingest(OLD, "terms", time="2024-01-01")
    result = ledger.as_of(receipts=True).compare("terms")
    assert [
        (it.kind, it.old and it.old.quote, it.new and it.new.quote) for it in result.changes
    ] == [
        ("changed", "Refunds are paid within 5 days.", "Refunds are paid within 10 days."),
        ("removed", "Parking is free.", None),
        ("added", None, "Bring your own towel."),
    ]
    changed = result.changes[0]
    assert OLD[changed.old.start : changed.old.end] == changed.old.quote
    assert (changed.old.source_id, result.old.time) == (result.old.source_id, "2024-01-01")
    ledger.ingest("All is new.", "terms")
    assert ledger.replay(result.receipt).matches
    ledger.erase(source=result.old.source_id, reason="asked")
    assert "Parking" not in str(ledger.replay(result.receipt).to_dict())


def test_a_version_is_picked_by_number_id_or_time(terms):
    terms.ingest("All is new.", "terms")
    view = terms.as_of()
    last = view.compare("terms")
    assert (last.old.number, last.new.number) == (2, 3)
    for new in (2, last.old.source_id, "2025-06", date(2025, 1, 1)):
        assert view.compare("terms", 1, new).changes == view.compare("terms", new=2).changes
    assert terms.as_of(valid_at="2025-02-01").compare("terms").new.number == 2
    assert view.compare("terms", 2, 2).changes == ()
    cut = view.compare("terms", 1, 2, limit=1)
    assert (len(cut.changes), cut.truncated) == (1, True)


def test_a_replaced_version_can_be_compared(memory):
    memory.ingest(OLD, "terms")
    memory.ingest(NEW, "terms", replaces=True)
    result = memory.as_of().compare("terms")
    assert (result.old.retracted, len(result.changes)) == (True, 3)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("nothing",), NotFoundError),
        (("terms", None, 1), NotFoundError),
        (("terms", "1999"), NotFoundError),
        (("terms", "0" * 32), NotFoundError),
        (("terms", 3), InputError),
        (("terms", True), InputError),
        (("terms", "soon"), InputError),
        (("terms", [1]), InputError),
    ],
)
def test_a_version_that_is_not_there_is_refused(terms, arguments, error):
    with pytest.raises(error):
        terms.as_of().compare(*arguments)


def test_a_table_is_compared_by_row(memory, tmp_path):
    for fee in (5, 7):
        (tmp_path / "fees.csv").write_text(
            f"name,fee,note\nAna Roe,{fee},Paid. Late\nLev Orr,1,x\n"
        )
        memory.import_table(tmp_path / "fees.csv", key="name", source="fees")
    [change] = memory.as_of().compare("fees").changes
    assert change.old.quote == "name: Ana Roe | fee: 5 | note: Paid. Late"
    assert change.new.quote == "name: Ana Roe | fee: 7 | note: Paid. Late"


@pytest.mark.parametrize("query", ["refunds", "refunds paid within 5 days", "parking"])
def test_an_outdated_passage_ranks_below_its_successor(terms, query):
    evidence = terms.search(query)
    assert summary(evidence) == [("2025-01-01", ()), ("2024-01-01", ("outdated",))]
    assert all(sum(item.routes.values()) == item.score for item in evidence.items)
    assert '"terms", 2024-01-01 (outdated)' in evidence.to_prompt()
    assert terms.replay(evidence.receipt).matches


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "| Plan | Basic | Pro |\n| Export | yes | |",
            "| Plan | Basic | Pro |\n| Export | | yes |",
        ),
        ("Plan | Basic | Pro\nExport | ✓ | ✗", "Plan | Basic | Pro\nExport | ✗ | ✓"),
        ("Plan\tBasic\tPro\nExport\tyes\t\n", "Plan\tBasic\tPro\nExport\t\tyes\n"),
        (
            "Export is in every plan that we sell today. Ask.",
            "Export is in every plan that we sell today.",
        ),
    ],
)
def test_a_moved_cell_or_a_dropped_sentence_is_outdated_and_no_duplicate(memory, old, new):
    memory.ingest(old, "plans", time="2024-01-01")
    memory.ingest(new, "plans", time="2025-01-01")
    assert len(memory.as_of().compare("plans").changes) == 1
    assert summary(memory.search("export")) == [("2025-01-01", ()), ("2024-01-01", ("outdated",))]


def test_a_passage_that_many_versions_have_is_aligned_once(memory, monkeypatch):
    filler = "\n\n" + "Ask at the desk about anything else. " * 40
    for edition in range(12):
        memory.ingest(f"{NEW if edition == 11 else OLD}{filler}Edition {edition}.", "terms")
    pairs = []
    monkeypatch.setattr(versions, "aligned", lambda *pair: pairs.append(pair) or aligned(*pair))
    assert [item.labels for item in memory.search("refunds").items] == [(), ("outdated",)]
    assert len(pairs) == 1


def test_the_version_in_force_at_the_valid_time_comes_first(terms):
    evidence = terms.as_of(valid_at="2024-06-01").search("refunds within 10 days")
    assert summary(evidence) == [("2024-01-01", ()), ("2025-01-01", ("upcoming",))]


def test_a_successor_obeys_the_filters(terms):
    assert summary(terms.search("refunds", until="2024")) == [("2024-01-01", ("outdated",))]


def test_a_passage_is_not_outdated_by_an_addition_or_by_a_retracted_version(memory):
    memory.ingest(OLD, "terms", time="2024-01-01")
    memory.ingest(f"{OLD} Bring a towel.", "terms", time="2024-06-01")
    memory.ingest(NEW, "terms", time="2025-01-01")
    memory.retract(source=memory.as_of().compare("terms").new.source_id, reason="a draft")
    assert summary(memory.search("refunds")) == [("2024-06-01", ())]
    assert summary(memory.search("refunds", until="2024-02")) == [("2024-01-01", ())]


def test_diff_mentions_the_sources_that_gained_a_version(ledger):
    since = ledger.ingest(OLD, "terms", time="2024-01-01").position
    ledger.ingest("A first text.", "other")
    ledger.ingest(NEW, "terms", time="2025-01-01")
    view = ledger.as_of()
    assert [(it.source, it.number) for it in view.diff(since).versions] == [("terms", 2)]
    assert view.diff(since, subject="Ana Roe").versions == ()
    assert view.diff(view.position).versions == ()


def test_going_back_to_an_earlier_wording_with_no_time_is_noted(memory):
    writes = [memory.ingest(f"Refunds take {days} days.", "terms") for days in (5, 10, 10, 5)]
    assert [len(write.notes) for write in writes] == [0, 0, 0, 1]
    assert "give it a time" in writes[-1].notes[0].text
