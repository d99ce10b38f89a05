"""A history that is sent again adds only its new branch, and words said again are a new turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimledger
from claimledger.ledger.read import rosters
from support.threads import Host, talk, texts

MOVED = ("user", "I moved to Bristol in March 2025.")
YES, NOTED = ("user", "Yes."), ("assistant", "Noted.")


@pytest.fixture(params=Host.STYLES)
def host(request, memory):
    return Host(memory, request.param)


def again(n):
    return ("assistant", f"Another answer, number {n}.")


def test_regenerating_the_last_of_100_turns_logs_one_and_revives_nothing(host):
    history = [MOVED, *talk(99, 1)]
    [claim] = host.send(history).claims
    host.ledger.retract(claim.id, reason="misheard")
    for n in range(3):
        done = host.send([*history[:-1], again(n)])
        assert (len(done.sources), done.duplicate, done.claims, done.notes) == (1, 99, (), ())
    assert host.ledger.get("user", "residence").status == "unknown"


def test_a_branch_is_numbered_on_from_the_threads_end(ledger):
    ledger.remember(talk(4), thread="t")
    assert ledger.remember([*talk(3), again(1)], thread="t").sources == ("t#5",)


@pytest.mark.parametrize("last", [None, 8])
def test_editing_going_on_and_switching_back(host, last):
    old = talk(12)
    new = [*old[:6], ("user", "A better question?"), *talk(21, 101)]
    calls = [old, *(new[:size] for size in range(7, len(new) + 1)), old, talk(14), new]
    for history in calls:
        assert host.send(history, None if history == old else last).notes == ()
    assert texts(host.ledger) == [text for _, text in (*old, *new[6:], *talk(2, 12))]


@pytest.mark.parametrize("last", [4, 5, 10])
def test_a_sliding_window_in_which_every_answer_is_regenerated(host, last):
    history, said = [], []
    for n in range(0, 24, 2):
        question, answer = talk(2, n)
        host.send([*history, question, answer], last)
        history += [question, again(n)]
        host.send(history, last)
        said += [question[1], answer[1], again(n)[1]]
    assert texts(host.ledger) == said


def test_a_history_that_grows_by_one_turn_at_a_time(host):
    history = [("user", "Hello there, how are you?"), NOTED, YES, NOTED, YES, YES, NOTED]
    for size in range(1, len(history) + 1):
        assert len(host.send(history[:size]).sources) == 1
    assert host.send(history).sources == ()


def test_a_retracted_turn_stays_retracted(host):
    history = [*talk(2), MOVED, *talk(3, 3)]
    host.ledger.retract(source=host.send(history).sources[2], reason="misheard")
    for resent in (history, history[:3], [*history[:3], again(1)], [*history, YES]):
        assert host.send(resent).claims == ()
    assert texts(host.ledger).count(MOVED[1]) == 1


def test_a_retracted_question_stays_so_when_only_its_exchange_is_regenerated(memory):
    memory.remember([*talk(2), MOVED, NOTED], thread="t")
    memory.retract(source="t#3", reason="misheard")
    done = memory.remember([MOVED, again(1)], thread="t")
    assert (done.sources, done.claims) == (("t#5",), ())
    assert done.notes[0].startswith("message 1: taken as sent again")


def test_so_does_one_whose_claim_alone_was_retracted(memory):
    [claim] = memory.remember([*talk(2), MOVED, NOTED], thread="t").claims
    memory.retract(claim.id, reason="misheard")
    assert memory.remember([MOVED, again(1)], thread="t").sources == ("t#5",)


def test_or_one_that_is_resent_with_the_time_of_the_call(memory):
    memory.remember([MOVED, *talk(3, 1)], thread="t", time="2025-04-01T10:00Z")
    memory.retract(source="t#1", reason="misheard")
    done = memory.remember([MOVED, *talk(2, 1), again(1)], thread="t", time="2025-04-01T10:01Z")
    assert (done.sources, done.claims) == (("t#5",), ())


def test_a_host_whose_own_ids_change_with_every_call(memory):
    host, history = Host(memory, "fresh ids"), [MOVED, *talk(11, 1)]
    for size in (1, 2, 4, 6, 12):
        assert host.send(history[:size]).notes == ()
    assert host.send([*history[:-1], again(1)]).notes == ()
    [note] = host.send([*history[:8], YES]).notes
    assert note.startswith("messages 1 to 8: taken as sent again")
    assert texts(memory) == [text for _, text in [*history, again(1), YES]]


def test_sessions_that_run_alike_under_new_ids_are_all_logged(memory):
    host, opening = Host(memory, "fresh ids"), [("user", "Hi"), ("assistant", "How can I help?")]
    asks = [[("user", f"Please {it} my card."), NOTED] for it in ("freeze", "unfreeze", "freeze")]
    for session in [*([*opening, *ask] for ask in asks), asks[0], asks[0]]:
        assert len(host.send(session).sources) == len(session)


def test_a_retracted_system_prompt_stays_retracted(memory):
    memory.remember([("system", "Be brief."), YES], thread="t")
    memory.retract(source="t#system", reason="wrong")
    memory.remember([("system", "Be brief."), YES, NOTED], thread="t")
    assert memory.procedure("t#system").text is None
    memory.remember([("system", "Be kind."), YES, NOTED], thread="t")
    assert memory.procedure("t#system").text == "Be kind."


def test_a_turn_changed_in_place_keeps_the_turns_after_it(memory):
    history = talk(10)
    memory.remember(history, thread="t")
    history[3] = ("assistant", "[cleared]")
    done = memory.remember([*history, *talk(2, 10)], thread="t")
    assert done.sources == ("t#11", "t#12", "t#13")
    assert memory.remember([*history, *talk(1, 10), again(1)], thread="t").sources == ("t#14",)


def test_a_summary_or_the_first_turn_in_front_of_a_window(memory):
    history, summary = talk(30), ("user", "Summary: we spoke of kelp.")
    memory.remember(history[:20], thread="t")
    for end in range(22, 31, 2):
        memory.remember([summary, *history[end - 8 : end]], thread="t")
        assert memory.remember([history[0], *history[end - 4 : end]], thread="t").sources == ()
    assert sorted(texts(memory)) == sorted(text for _, text in [summary, *history])


@pytest.mark.parametrize("size", [1, 2])
def test_words_said_again_are_new_turns_when_only_the_latest_are_sent(host, size):
    balance = ("user", "What is my balance?")
    history = [
        *talk(2),
        YES,
        NOTED,
        YES,
        again(1),
        balance,
        again(2),
        balance,
        again(3),
        YES,
        NOTED,
    ]
    for end in range(size, len(history) + 1, size):
        assert host.send(history[:end], size).notes == ()
    assert texts(host.ledger) == [text for _, text in history]


@pytest.mark.parametrize("style", ["stable ids", "fresh ids", "langchain", "timed"])
@pytest.mark.parametrize("turns", [[YES], [YES, NOTED]], ids=["alone", "answered"])
def test_yes_twice_running_is_two_turns_if_an_id_or_time_differs(memory, style, turns):
    host = Host(memory, style)
    for times in (1, 2, 3):
        assert len(host.send(turns * times, len(turns)).sources) == len(turns)


def test_an_exchange_that_recurs_word_for_word_is_new(host):
    poll = [("user", "Has my parcel been sent?"), ("assistant", "It is still being packed.")]
    history = [*talk(2), *poll, *talk(2, 2), *poll]
    for end in range(2, 9, 2):
        assert len(host.send(history[:end], 2).sources) == 2


def test_yes_twice_on_one_day(memory):
    for turn in (YES, NOTED, YES):
        memory.remember(turn, time="2025-01-01")
    assert texts(memory) == ["Yes.", "Noted.", "Yes."]


def test_the_same_reply_on_another_branch_is_new(memory):
    start = talk(2)
    memory.remember(start, thread="t")
    memory.remember([start[0], again(1), YES], thread="t")
    assert memory.remember([*start, YES], thread="t").sources == ("t#5",)
    assert memory.remember([*start, YES], thread="t").sources == ()


def test_an_edit_that_looks_like_a_switch_of_branch_has_a_note(memory):
    history = [*talk(2), ("user", "No."), NOTED, YES, again(1)]
    for size in range(1, 7):
        memory.remember(history[:size], thread="t")
    [note] = memory.remember([*talk(2), YES], thread="t").notes
    assert note.startswith("message 3: taken as sent again")


def test_a_history_sent_with_the_time_of_each_call(memory):
    for day, history in enumerate([talk(2), talk(4), talk(8), [*talk(7), again(1)]], 1):
        memory.remember(history, time=f"2025-01-0{day}")
    assert texts(memory) == [text for _, text in [*talk(8), again(1)]]


def test_the_same_exchange_at_another_time_is_new(memory):
    memory.remember(talk(2), time="2025-01-01")
    done = memory.remember(talk(2), time="2025-01-02")
    assert len(done.sources) == 2
    assert done.notes[0].startswith("messages 1 to 2: logged as new, though")


def test_a_thread_with_the_copies_that_an_earlier_version_made(memory):
    first, second = talk(6), [*talk(5), again(1)]
    for number, (role, text) in enumerate(first + second, 1):
        who = {"origin": "user", "speaker": "user"}
        who = who if role == "user" else {"origin": "model", "speaker": "assistant"}
        memory.ingest(text, f"t#{number}", thread="t", time="2025-01-01", **who)
    assert memory.remember([*second, YES], thread="t").sources == ("t#13",)
    assert memory.remember([*first, MOVED], thread="t").sources == ("t#14",)


def test_a_long_thread_is_read_only_near_its_end_unless_the_window_is_elsewhere(
    memory, monkeypatch
):
    history, read, source_bodies = talk(300), [], rosters.source_bodies
    memory.remember(history, thread="t")

    def counted(prefix, numbers):
        bodies = source_bodies(prefix, numbers)
        read.append(len(bodies))
        return bodies

    monkeypatch.setattr(rosters, "source_bodies", counted)
    memory.remember([*history[-6:], YES], thread="t")
    memory.remember(NOTED, thread="t")
    assert sum(read) < 120
    assert memory.remember([*history[20:25], again(1)], thread="t").sources == ("t#303",)


_MOVES = st.lists(
    st.tuples(st.sampled_from(["on", "on", "regenerate", "edit", "switch"]), st.integers(0, 99)),
    max_size=14,
)


@settings(max_examples=60)
@given(_MOVES, st.sampled_from(Host.STYLES), st.sampled_from([None, None, 6, 9]))
def test_the_log_holds_each_node_of_the_tree_once(moves, style, last):
    with claimledger.open(":memory:") as ledger:
        host, history = Host(ledger, style), talk(4)
        branches, nodes = [history], [text for _, text in history]
        host.send(history)
        for move, pick in moves:
            if move == "switch":
                history, grown = branches[pick % len(branches)], []
            elif move == "regenerate":
                history, grown = history[:-1], [again(len(nodes))]
            else:
                kept = len(history) if move == "on" else 2 + pick % (len(history) // 2) * 2
                # Most answers are the same, as a lazy model's are.
                answer = NOTED if pick % 3 else again(len(nodes))
                history, grown = history[:kept], [("user", f"Question {len(nodes)}?"), answer]
            history = [*history, *grown]
            branches.append(history)
            nodes += [text for _, text in grown]
            assert len(host.send(history, last).sources) == len(grown)
        assert texts(ledger) == nodes
