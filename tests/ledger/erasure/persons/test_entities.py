import json

import pytest

from claimledger import Entity, ErasureBlockedError, InputError

CALL = [
    {"role": "system", "content": "The caller is on the gold plan."},
    {"role": "assistant", "content": "How can I help?"},
    {"role": "user", "content": "Which card is on file?"},
    {"role": "tool", "name": "cards", "content": '{"number": "4111 1111"}'},
    {"role": "assistant", "content": "Your card is 4111 1111."},
]


def texts(ledger):
    return [it.body["text"] for it in ledger.as_of().log(kind="source") if "text" in it.body]


@pytest.mark.parametrize("user", ["Ana Roe", "Will", "will", "May", None])
def test_a_users_conversations_go_whole_and_nothing_else_does(memory, user):
    policy = "Refunds will be paid in May. The user may cancel. Will you call?"
    memory.ingest(policy, "policy")
    memory.claim("Kelpworks", "will", "none", source="registry")
    memory.remember(["Will you call? May I pay?"], user="Bob Ito", thread="other")
    memory.remember(CALL, user=user, thread="call")
    receipt = memory.context("my card", thread="call").receipt
    memory.erase(entity=user or "user", reason="request")
    assert texts(memory) == [policy, "Will you call? May I pay?"]
    assert memory.require("Kelpworks", "will") == "none"
    replay = memory.replay(receipt)
    assert ("4111 1111" in json.dumps(replay.result), replay.receipt.arguments) == (False, None)


def test_in_a_shared_thread_each_has_their_own_turns_and_the_replies_to_them(memory):
    for user, said, reply in [
        ("Ana Roe", "My card?", "It ends in 1111."),
        ("Bob Ito", "And mine?", "It ends in 2222."),
        ("Ana Roe", "Thanks.", "You are welcome."),
    ]:
        turns = [{"role": "user", "content": said}, {"role": "assistant", "content": reply}]
        memory.remember(turns, user=user, thread="desk")
    memory.erase(entity="Ana Roe", reason="request")
    assert texts(memory) == ["And mine?", "It ends in 2222."]


def test_a_meeting_keeps_what_the_others_said_of_other_things(memory, tmp_path):
    (tmp_path / "minutes.txt").write_text(
        "Ana Roe: I am on leave in June.\nBob Ito: Get well, Ana.\nCy Marsh: I think we are late.\n"
        "Bob Ito: I will ask for more time.\nAna Roe: I agree.\nCy Marsh: I am done.\n"
    )
    memory.ingest_path(tmp_path / "minutes.txt")
    memory.erase(entity="Ana Roe", reason="request")
    assert texts(memory) == ["I think we are late.", "I will ask for more time.", "I am done."]


def test_a_nameless_thread_is_theirs_who_gave_their_name_in_it(memory):
    memory.remember(["My name is Ben Ito.", "I live in Oslo."], thread="other")
    memory.remember([*CALL, "My name is Ana Roe.", "I'm Ana.", "I live in Cork."], thread="call")
    receipt = memory.context("my card", thread="call").receipt
    memory.record("sent a card", receipts=[receipt])
    assert all(it in memory.disclose(entity="Ana Roe").to_text() for it in ("4111", "sent a card"))
    hold = memory.hold(entity="Ana Roe", reason="dispute").position
    with pytest.raises(ErasureBlockedError):
        memory.erase(source="call#4", reason="request")
    assert not memory.preview_erasure(source="other#2").blocked_by
    memory.release(hold, reason="settled")
    assert memory.erase(entity="Ana Roe", reason="request").notes[0].endswith("theirs: call")
    assert texts(memory) == ["My name is Ben Ito.", "I live in Oslo."]
    assert memory.replay(receipt).receipt.arguments is None


def test_two_who_give_their_names_in_one_nameless_thread_keep_their_own_turns(memory):
    for name, card in (("Ben Ito", 1111), ("Ana Roe", 2222), ("Cy Marsh", 3333)):
        memory.remember([f"My name is {name}.", "My card?", ("assistant", f"It is {card}.")])
    memory.erase(entity="Ana Roe", reason="request")
    assert texts(memory)[2::3] == ["It is 1111.", "It is 3333."]
    assert len(texts(memory)) == 6


def test_a_handle_is_theirs_whose_name_it_gave(memory):
    ours, theirs = memory.within("a"), memory.within("b")
    ours.remember("My name is Ana Roe.", user="u123", thread="first")
    ours.remember(CALL, user="u123", thread="second")
    ours.claim("u123", "iban", "GB33BUKB", source="crm")
    theirs.remember("I live in Oslo.", user="u123")
    memory.remember(["My name is Ana Roe.", "I live in Riga."], user="Bob Ito")
    for predicate, value in (("first_name", "Ana"), ("last_name", "Roe"), ("plan", "gold")):
        memory.claim("c17", predicate, value, source="crm")
    memory.claim("Kelpworks", "name", "Ana Roe", source="form")
    memory.claim("Kelpworks", "plan", "tin", source="form")
    shown = memory.disclose(entity="Ana Roe").to_text()
    words = ("4111", "GB33BUKB", "Oslo", "Riga", "tin ")
    assert [word in shown for word in words] == [True, True, False, False, False]
    hold = memory.hold(entity="Ana Roe", reason="dispute").position
    assert memory.preview_erasure(source="second#2", scope="a").blocked_by
    memory.release(hold, reason="settled")
    assert memory.erase(entity="Ana Roe", reason="request").notes[-1].endswith("c17, u123")
    assert texts(memory) == ["I live in Oslo.", "I live in Riga."]
    assert {it.subject for it in memory.as_of().facts()} == {"u123", "Bob Ito", "Kelpworks"}


def test_a_word_is_not_a_name_and_the_preview_counts_what_was_taken_for_one(memory):
    policy = "He has an account. See page 2 et al. Your pin is sent. It takes time, or a sum."
    memory.ingest(policy, "policy")
    for name in ("He", "Or", "Pin", "Al", "Sum"):
        preview = memory.preview_erasure(entity=name)
        assert (preview.sources, preview.notes[0].endswith("a word stay: 1")) == ((), True)


def test_an_account_number_is_erased_as_an_entity_of_its_own(memory):
    memory.ingest("Account 55512345 is overdrawn.", "note")
    memory.ingest("Ms Doyle rang.", "call")
    found = [memory.preview_erasure(entity=name).sources for name in ("55512345", "Ms Doyle")]
    assert found == [("note",), ("call",)]
    memory.claim("Imara Doyle", "account", "55512345", source="crm")
    memory.claim("55512345", "holder", "Imara Doyle", source="crm")
    memory.link("Imara Doyle", "55512345", reason="her account")
    assert memory.preview_erasure(entity="Imara Doyle").sources == ("note",)


def test_a_paper_filed_under_a_users_thread_stays(memory):
    memory.remember(["Hello."], user="Ana Roe", thread="case")
    memory.ingest("Refunds take a week.", "terms", thread="case")
    assert memory.preview_erasure(entity="Ana Roe").sources == ("case#1",)


def test_a_namesake_with_another_id_is_spared(ledger):
    one, other = Entity("Ana Roe", "c1"), Entity("Ana Roe", "c2")
    for who, town, alias in ((one, "Cork", "Annie"), (other, "Oslo", "Nita")):
        said = [f"I live in {town}.", {"role": "assistant", "content": "Thanks, Ana Roe."}]
        ledger.remember(said, user=who, trust=60)
        ledger.claim(who, "plan", f"{town} gold", source="crm")
        ledger.claim(alias, "phone", town, source="crm")
        ledger.link(who, alias, reason="Ana Roe said so")
        ledger.ingest(f"{alias} rang.", f"note on {town}")
    ledger.ingest("Ana Roe sent a letter.", "post")
    gone, kept = (ledger.as_of(receipts=True).get(who, "residence").receipt for who in (one, other))
    ledger.record("wrote to Ana Roe", receipts=[kept])
    assert "2 identifiers" in ledger.preview_erasure(entity="Ana Roe").notes[0]
    assert "check it" in ledger.preview_erasure(entity=Entity("Ana Roe", "c3")).notes[0]

    erased = ledger.erase(entity=one, reason="request")

    assert erased.sources == ("Ana Roe (c1)#1", "Ana Roe (c1)#2", "note on Cork", "post")
    assert erased.notes == ("sources that have the name with no identifier count as theirs: 2",)
    assert texts(ledger) == ["I live in Oslo.", "Thanks, Ana Roe.", "Nita rang."]
    assert [claim.value for claim in ledger.as_of().history("Nita")] == [
        "Oslo",
        "Oslo gold",
        "Oslo",
    ]
    assert {claim.trust for claim in ledger.as_of().history(other, "residence")} == {60}
    assert ledger.replay(gone).receipt.arguments is None
    receipt = ledger.replay(kept).receipt
    assert (receipt.erased, receipt.actions[0].action) == (False, "wrote to Ana Roe")
    assert "c1" not in json.dumps([it.body for it in ledger.as_of().log()], default=dict).split('"')
    ledger.verify()


def test_a_hold_on_a_user_keeps_the_replies_to_them(memory):
    memory.remember(CALL, user="Ana Roe", thread="call")
    memory.hold(entity="Ana Roe", reason="dispute")
    for name in ("call#4", "call#system"):
        with pytest.raises(ErasureBlockedError):
            memory.erase(source=name, reason="request")
    with pytest.raises(InputError, match="give the name alone"):
        memory.hold(entity=Entity("Ana Roe", "c1"), reason="dispute")
