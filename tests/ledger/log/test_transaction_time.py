from datetime import date

import pytest

from claimledger import InputError
from support.claims import answered


def note(ledger, value, **how):
    return ledger.claim("S", "p", value, source="s", **how)


def test_writes_under_a_frozen_or_retreating_clock_are_kept_in_order(ledger, clock):
    for value, time in [
        ("a", "2025-01-02T00:00Z"),
        ("b", "2025-01-02T00:00Z"),
        ("c", "2024-01-01T00:00Z"),
    ]:
        clock(time)
        note(ledger, value)
    claims = ledger.as_of().log(kind="claim")
    assert [entry.body["value"] for entry in claims] == ["a", "b", "c"]
    assert {entry.recorded_at for entry in claims} == {"2025-01-02T00:00:00Z"}
    assert ledger.get("S", "p").valid_at == "2024-01-01T00:00:00Z"


def test_a_date_as_known_at_means_the_end_of_that_day_in_the_ledgers_zone(open_ledger, clock):
    tokyo = open_ledger(zone="Asia/Tokyo")
    clock("2025-03-01T14:59:59Z")
    in_time = note(tokyo, "a").position
    clock("2025-03-01T15:00:00Z")
    late = note(tokyo, "b").position
    clock("2025-03-01T20:00:00Z")
    view = tokyo.as_of(date(2025, 3, 1))
    assert (view.position, view.valid_at) == (in_time, "2025-03-01T14:59:59.999999Z")
    today = tokyo.as_of("2025-03-02")
    assert (today.position, today.valid_at) == (late, "2025-03-01T20:00:00Z")
    assert tokyo.as_of("2025-03-02T00:00").position == late
    assert tokyo.as_of("1999-01-01").position == 0


def test_a_position_is_valid_at_its_own_transaction_time(ledger, clock):
    clock("2025-03-01T00:00Z")
    position = note(ledger, "a", valid_from="2025-06-01").position
    clock("2026-01-01T00:00Z")
    assert ledger.as_of(position).get("S", "p").status == "unknown"
    assert ledger.get("S", "p").status == "supported"


def test_a_back_dated_claim_does_not_change_an_earlier_query(ledger):
    ledger.claim("Ana", "residence", "Cork", source="s", valid_from="2010")
    view = ledger.as_of(valid_at="2020-01-01")
    before = view.get("Ana", "residence")
    ledger.claim("Ana", "residence", "Oslo", source="s", valid_from="2015")
    assert view.get("Ana", "residence") == before
    assert answered(ledger.as_of(valid_at="2020-01-01").get("Ana", "residence"))[1] == ["Oslo"]


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ({"known_at": "2025"}, "whole year"),
        ({"known_at": "2025-03"}, "whole month"),
        ({"known_at": "2999-01-01"}, "in the future"),
        ({"known_at": 99}, "from 0 to 3"),
        ({"known_at": -1}, "from 0 to 3"),
        ({"known_at": True}, "whole number"),
        ({"known_at": 2}, "inside one write; use 0 or 3"),
        ({"valid_at": "2025"}, "whole year"),
    ],
)
def test_a_view_that_cannot_be_placed_is_refused(memory, view, message):
    note(memory, "a")
    with pytest.raises(InputError, match=message):
        memory.as_of(**view)


def test_an_importing_ledger_takes_history_until_it_is_sealed(open_ledger, clock):
    clock("2026-01-01T00:00Z")
    ledger = open_ledger("archive", importing=True)
    note(ledger, "a", recorded_at="2020-05-01")
    for recorded_at, message in [
        (None, "give recorded_at"),
        ("2020-04-30", "oldest first"),
        ("2026-01-02", "future"),
    ]:
        with pytest.raises(InputError, match=message):
            note(ledger, "b", recorded_at=recorded_at)
    note(open_ledger("archive"), "b", recorded_at="2020-05-01")
    [*_, entry] = ledger.as_of().log()
    assert (entry.recorded_at, entry.imported_at) == (
        "2020-05-01T00:00:00Z",
        "2026-01-01T00:00:00Z",
    )

    assert not ledger.seal().duplicate
    assert ledger.seal().duplicate
    with pytest.raises(InputError, match="only for a ledger that is importing"):
        note(open_ledger("archive", importing=True), "c", recorded_at="2021-01-01")
    ledger.claim("T", "p", "live", source="s")
    assert ledger.as_of("2020-05-01").get("S", "p").imported
    assert ledger.search("S").imported
    assert not ledger.get("T", "p").imported
    assert ledger.verify().position == ledger.position


def test_an_ordinary_ledger_can_never_start_importing(open_ledger):
    ledger = open_ledger("live")
    with pytest.raises(InputError, match="not created as importing"):
        open_ledger("live", importing=True)
    with pytest.raises(InputError, match="nothing to seal"):
        ledger.seal()
    with pytest.raises(InputError, match="keeps time in UTC"):
        open_ledger("live", zone="Asia/Tokyo")
