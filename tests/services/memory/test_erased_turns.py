"""A host that resends an erased turn: it is left out, or else a note says that it may be one."""

import pytest

from support.threads import Host, talk, texts

SECRET = ("user", "Zorvath Quillon lives in Leeds.")
LEFT_OUT, DOUBT = "left out, having been erased", "logged as new, but a source that was erased"


@pytest.fixture(params=Host.STYLES)
def host(request, memory):
    return Host(memory, request.param)


def notes(done):
    """Each note's messages, and which of the two it is."""
    split = (note.split(": ", 1) for note in done.notes)
    return [
        (place, next((it for it in (LEFT_OUT, DOUBT) if text.startswith(it)), text))
        for place, text in split
    ]


@pytest.mark.parametrize("index", [0, 4, 6])
@pytest.mark.parametrize("by", ["source", "entity"])
def test_a_turn_erased_before_the_threads_end_is_left_out(host, index, by):
    history = talk(8)
    history[index] = SECRET
    name = host.send(history).sources[index]
    host.ledger.erase(**{by: name if by == "source" else "Zorvath Quillon"}, reason="request")
    for added in range(3):
        done = host.send([*history, *talk(added, 8)])
        assert notes(done) == [(f"message {index + 1}", LEFT_OUT)]
        assert (len(done.sources), done.duplicate) == (min(added, 1), 7 + max(added - 1, 0))
    assert SECRET[1] not in texts(host.ledger)


def test_on_either_database(ledger):
    ledger.remember(talk(6), thread="t")
    for name in ("t#1", "t#4", "t#6"):
        ledger.erase(source=name, reason="request")
    done = ledger.remember(talk(6), thread="t")
    assert notes(done) == [("messages 1, 4", LEFT_OUT), ("message 6", DOUBT)]
    ledger.erase(source="t#3", reason="request")
    assert notes(ledger.remember(talk(1, 2), thread="t")) == [("message 1", DOUBT)]
    assert notes(ledger.remember(talk(1), thread="other")) == []


def erase_users_turns(ledger):
    for entry in ledger.as_of().log(kind="source"):
        if entry.body["origin"] == "user":
            ledger.erase(source=entry.body["name"], reason="request")


def test_an_erased_user_leaves_nothing_to_know_their_history_by_so_it_has_a_note(host):
    host.send(talk(4), user="Zorvath Quillon")
    host.ledger.erase(entity="Zorvath Quillon", reason="request")
    assert notes(host.send(talk(4), user="Zorvath Quillon")) == [("messages 1 to 4", DOUBT)]


def test_all_that_a_user_said_is_left_out_if_the_replies_stay(host):
    host.send(talk(8), user="Zorvath Quillon")
    erase_users_turns(host.ledger)
    done = host.send(talk(10), user="Zorvath Quillon")
    assert (len(done.sources), notes(done)) == (2, [("messages 1, 3, 5, 7", LEFT_OUT)])


@pytest.mark.parametrize("last", [None, 6])
def test_expired_turns_are_left_out(host, clock, last):
    clock("2025-01-01T00:00:00+00:00")
    host.ledger.retain("chat", at_most=30)
    host.send(talk(6), retention="chat")
    clock("2025-01-25T00:00:00+00:00")
    host.send(talk(8), retention="chat")
    clock("2025-02-05T00:00:00+00:00")
    host.ledger.expire(reason="policy")
    done = host.send(talk(10), last, retention="chat")
    assert notes(done) == [("messages 1 to 2" if last else "messages 1 to 6", LEFT_OUT)]
    assert texts(host.ledger) == [text for _, text in talk(4, 6)]


def test_an_erased_turn_on_a_branch_is_left_out(host):
    branch = [*talk(4), SECRET, *talk(3, 21)]
    host.send(talk(8))
    host.send(branch)
    host.ledger.erase(entity="Zorvath Quillon", reason="request")
    done = host.send([*branch[:-1], ("assistant", "Another answer.")])
    assert (len(done.sources), notes(done)) == (1, [("message 5", LEFT_OUT)])


def test_erased_turns_are_left_out_after_one_that_was_changed_in_place(memory):
    history = talk(14)
    memory.remember(history, thread="t", user="Zorvath Quillon")
    history[3] = ("assistant", "[cleared]")
    memory.remember(history, thread="t", user="Zorvath Quillon")
    erase_users_turns(memory)
    done = memory.remember(history, thread="t", user="Zorvath Quillon")
    assert (done.sources, notes(done)) == ((), [("messages 1, 3, 5, 7, 9, 11, 13", LEFT_OUT)])


def test_a_host_that_has_cleared_the_turn_hears_nothing(memory):
    history = [*talk(2), SECRET, *talk(3, 3)]
    memory.remember(history, thread="t")
    memory.erase(source="t#3", reason="request")
    history.remove(SECRET)
    done = memory.remember([*history, *talk(2, 6)], thread="t")
    assert (done.sources, done.notes) == (("t#7", "t#8"), ())


def test_what_takes_the_place_of_an_erased_last_turn_is_logged_with_one_note(host):
    host.send([*talk(4), SECRET])
    host.ledger.erase(entity="Zorvath Quillon", reason="request")
    done = host.send(talk(6))
    assert (len(done.sources), notes(done)) == (2, [("message 5", DOUBT)])
    assert host.send(talk(8)).notes == ()


@pytest.mark.parametrize("style", Host.STYLES)
@pytest.mark.parametrize("last", [None, 2])
def test_an_edit_that_gets_the_old_reply_is_logged_though_anothers_source_went(memory, style, last):
    host, reply = Host(memory, style), ("assistant", "Thanks, I have noted that.")
    host.send([*talk(2), ("user", "I live in Bath.")])
    memory.remember("My card is 4111.", thread="other")
    host.send([*talk(2), ("user", "I live in Bath."), reply])
    memory.erase(source="other#1", reason="request")
    assert host.send([*talk(2), ("user", "I live in Leeds."), reply], last).claims


def test_a_turn_said_just_before_anothers_source_went_is_logged(memory, clock):
    history = [{"role": role, "content": text} for role, text in [*talk(2), SECRET]]
    for second, message in enumerate(history):
        message["time"] = f"2025-01-01T10:00:0{second}Z"
    clock("2025-01-01T10:00:09Z")
    memory.remember(history[:2], thread="t")
    memory.erase(source=memory.remember("Hello.", thread="other").sources[0], reason="request")
    assert memory.remember(history, thread="t").sources == ("t#3",)


def test_an_erased_question_that_comes_back_with_another_answer_has_a_note(host):
    host.ledger.erase(source=host.send([SECRET, *talk(1, 1)]).sources[0], reason="request")
    assert notes(host.send([SECRET, *talk(1, 3)])) == [("messages 1 to 2", DOUBT)]


@pytest.mark.parametrize("size", [2, 6])
def test_a_thread_that_was_wholly_erased_is_logged_again_with_one_note(host, size):
    for name in host.send(talk(size)).sources:
        host.ledger.erase(source=name, reason="request")
    assert notes(host.send(talk(size))) == [(f"messages 1 to {size}", DOUBT)]
    assert host.send(talk(size + 2)).notes == ()


def test_an_erased_system_prompt_is_logged_again_with_one_note(memory):
    history = [("system", "The user is Zorvath Quillon."), *talk(2)]
    memory.remember(history, thread="t")
    memory.erase(entity="Zorvath Quillon", reason="request")
    [note] = memory.remember(history, thread="t").notes
    assert note.startswith("the system prompt is new to the thread, or was erased")
    assert memory.remember(history, thread="t").notes == ()


@pytest.mark.parametrize("last", [None, 2])
def test_erasing_other_sources_costs_a_thread_no_turn_and_one_note_at_most(host, last):
    history, heard = [], []
    for n in range(8):
        history += [("user", f"Question {n}?"), ("assistant", "Noted.")]
        heard += notes(host.send(history, last))
        if n < 4:
            host.ledger.ingest(f"Zorvath Quillon has {n} boats.", f"note-{n}")
        if n == 3:
            host.ledger.erase(entity="Zorvath Quillon", reason="request")
    assert texts(host.ledger) == [text for _, text in history]
    assert [kind for _, kind in heard] in ([], [DOUBT])
