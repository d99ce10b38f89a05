"""Conversations, as hosts really send them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from claimledger import InputError

MOVED = {"role": "user", "content": "I moved to Bristol yesterday."}
NOTED = {"role": "assistant", "content": "Noted."}
YES = {"role": "user", "content": "Yes."}


def texts(ledger):
    return [source.text for source in ledger.as_of().sources()]


def test_turns_are_stamped_now_and_speak_for_the_user(ledger, clock):
    clock("2025-04-02T10:00:00+00:00")
    done = ledger.remember([MOVED, NOTED], thread="t", user="Ana Roe")
    assert (done.sources, done.position) == (("t#1", "t#2"), ledger.position)
    [claim] = done.claims
    assert (claim.subject, claim.value, claim.valid_from) == ("Ana Roe", "Bristol", "2025-04-01")
    assert [(s.speaker, s.origin, s.trust, s.time) for s in ledger.as_of().sources()] == [
        ("Ana Roe", "user", 50, "2025-04-02T10:00:00Z"),
        ("assistant", "model", 20, "2025-04-02T10:00:00Z"),
    ]


def test_a_time_that_is_told_wins(memory):
    memory.remember([MOVED, NOTED | {"time": "2024-01-06"}], time="2024-01-05")
    assert [s.time for s in memory.as_of().sources()] == ["2024-01-05", "2024-01-06"]


def test_imported_turns_are_stamped_when_they_were_recorded(open_ledger):
    ledger = open_ledger(importing=True)
    [claim] = ledger.remember(MOVED, recorded_at="2020-05-02").claims
    assert (claim.valid_from, claim.imported) == ("2020-05-01", True)


def test_the_same_message_twice_is_one_source_and_its_claims_stay(memory):
    first, again = memory.remember(MOVED), memory.remember(MOVED)
    assert (again.sources, again.duplicate, again.position) == ((), 1, first.position)
    assert memory.get("user", "residence").values[0].value == "Bristol"


def test_a_history_or_a_window_sent_again_adds_only_what_is_new(ledger):
    system = {"role": "system", "content": "Tor Aasen lives in Oslo."}
    history = [MOVED, NOTED, YES, NOTED, YES]
    for start, end in [(0, 1), (0, 2), (0, 3), (1, 4), (2, 5), (0, 5)]:
        ledger.remember([system, *history[start:end]], thread="t")
    assert texts(ledger) == [system["content"], *(turn["content"] for turn in history)]
    assert ledger.procedure("t#system").text == system["content"]
    assert ledger.get("Tor Aasen", "residence").status == "unknown"


def test_ids_and_times_tell_a_repeat_from_a_retry(memory):
    for key in ("a", "b", "a"):
        memory.remember(YES | {"id": key}, thread="ids")
    for day in ("2024-01-01", "2024-01-02", "2024-01-01"):
        memory.remember(YES, thread="times", time=day)
    names = [source.name for source in memory.as_of().sources()]
    assert names == ["ids#id:a", "ids#id:b", "times#1", "times#2"]


def test_threads_with_like_names_stay_apart(ledger):
    for thread in ("a", "a#1", "a_", "A", "a%"):
        assert ledger.remember(YES, thread=thread).sources == (f"{thread}#1",)


def test_message_objects_and_tool_calls(memory):
    call = {"name": "lookup", "args": {"q": "Ana Roe lives in Paris"}, "id": "c1"}
    picture = {"type": "image_url", "image_url": {"url": "data:,"}}
    done = memory.remember(
        [
            SystemMessage("Be brief."),
            HumanMessage([{"type": "text", "text": "I live in Leeds."}, picture]),
            AIMessage("", tool_calls=[call]),
            ToolMessage("No match.", tool_call_id="c1"),
            ("assistant", "Nothing found."),
        ],
        user="Ana Roe",
    )
    assert [claim.value for claim in done.claims] == ["Leeds"]
    assert done.notes == ("message 2: left out, being no text: image_url",)
    origins = [source.origin for source in memory.as_of().sources(*done.sources)]
    assert origins == ["user", "model", "tool", "model"]


@pytest.mark.parametrize(
    "bad",
    [
        {"role": "wizard", "content": "Hi"},
        {"content": "Hi"},
        {"role": "user", "content": "a\0b"},
        {"role": "user", "content": "Hi", "time": "soon"},
        {"role": "user", "content": object()},
        7,
    ],
)
def test_one_bad_message_is_named_and_nothing_is_written(memory, bad):
    with pytest.raises(InputError, match=r"^message 2: "):
        memory.remember([MOVED, bad])
    assert memory.position == 0


def test_no_message_overrules_the_callers_trust(memory):
    [claim] = memory.remember(MOVED | {"trust": 100}, origin="agent", trust=10).claims
    assert (claim.origin, claim.trust) == ("agent", 10)


def test_an_assistant_that_repeats_a_user_adds_no_voice(memory):
    echoes = [("assistant", f"Ana Roe lives in Leeds. Note {n}.") for n in range(20)]
    memory.remember(["I live in Leeds.", *echoes], user="Ana Roe", time="2025-01-01")
    memory.claim("Ana Roe", "residence", "Bath", source="form")
    memory.claim("Ana Roe", "residence", "Bath", source="lease")
    answer = memory.get("Ana Roe", "residence", policy="evidence")
    assert (answer.preferred, max(len(side.claims) for side in answer.values)) == ("Bath", 21)


def test_writers_on_one_thread_never_share_a_name(ledger):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: ledger.remember(f"Note {n}.", thread="t"), range(8)))
    assert [source.name for source in ledger.as_of().sources()] == [f"t#{n}" for n in range(1, 9)]


@pytest.mark.parametrize("own", [{}, {"time": ""}])
def test_an_empty_time_is_no_time(memory, clock, own):
    clock("2025-03-01T09:00Z")
    memory.remember({"role": "user", "content": "Hello.", **own}, time="")
    assert memory.as_of().sources()[0].time == "2025-03-01T09:00:00Z"
