"""What speakers say of themselves. The cases are model-labelled, and "Q >> A" is an answer.

`profile.txt` has a text, and after "=>" what some value must contain or, with "!", none may.
`updates.txt` has a predicate and a text, and then the new value, ENDS or SAME.
`misreadings.txt` has a text, and then all of its claims. In "B >> Q >> A", Q replies to B.
"""

from datetime import UTC
from pathlib import Path

import pytest
from msgspec.structs import replace

import claimledger
from claimledger.extract import read, rulebook
from claimledger.extract.grammar.talk.questions import asked_for
from claimledger.model.sources import read_source

DETAILS = {"time": "2025-06-10", "speaker": "Ana Roe", "origin": "user"}
OLD = {
    "address": "14 harbour road, bristol bs1 4rn",
    "residence": "glasgow",
    "employer": "kelpworks ltd",
    "phone": "07700 900123",
    "email": "ana.roe@example.org",
    "iban": "gb53norv20415538291044",
}


def cases(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [line.split(" => ") for line in lines]


def claims(text, packs=(), **details):
    before, question, text = ["", "", *text.split(" >> ")][-3:]
    asked = asked_for(question, before)
    source = replace(read_source("s", text, DETAILS | details, UTC), asked=asked)
    drafts = read(source, UTC, rulebook(packs)).drafts
    return [it for it in drafts if it.subject.name == "Ana Roe" and it.modality == "stated"]


def test_a_profile_has_the_speakers_facts_and_nothing_else():
    wrong = []
    for text, expected in cases("profile.txt"):
        values = "\n".join(it.value.text.lower() for it in claims(text) if not it.negated)
        for fact in expected.lower().split(" | "):
            if (fact.lstrip("!") in values) == fact.startswith("!"):
                wrong.append((text, fact))
    assert wrong == []


def outcome(predicate, text):
    own = [it for it in claims(text) if it.predicate == predicate and not it.valid_to]
    recent = [it for it in own if it.valid_from and it.valid_from.text > "2025"]
    is_ended = any(
        it.qualifiers.get("ends") == "any"
        or it.qualifiers.get("ends", "none").lower() in OLD[predicate]
        or (predicate in ("address", "residence") and not it.negated)
        for it in recent
    )
    new = [it.value.text for it in own if not it.negated]
    return " and ".join(new or ["ENDS"]) if is_ended else "SAME"


def test_changes_and_endings_are_told_from_what_only_looks_like_one():
    updates = cases("updates.txt")
    assert [[case, outcome(*case.split(": ", 1))] for case, _ in updates] == updates


@pytest.mark.parametrize(
    "details", [{"origin": "model"}, {"origin": "tool"}, {"speaker": "assistant"}]
)
def test_a_machines_turn_gives_no_profile(details):
    source = read_source("s", "I am allergic to nuts.", DETAILS | details, UTC)
    assert read(source, UTC, rulebook(())).drafts == []


@pytest.mark.parametrize(
    "text",
    [
        "Tom: I am allergic to nuts.",
        "> I am allergic to nuts.",
        "Please proofread this: I am allergic to nuts.",
        "Let's pretend. I am allergic to nuts.",
        "Ida Lund rang. Allergic to nuts. Moved to Leeds last week.",
        "Name: Ida Lund\nPhone: 07700 900123",
        "Tel: 0800 1234567 ist die Nummer der Bank.",
        "IBAN: DE89370400440532013000 steht auf Ihrer Rechnung.",
        "my dob is 03plumbing",
        "so do I",
    ],
)
def test_what_is_not_the_speakers_own_gives_nothing(text):
    assert claims(text) == []


def test_a_denial_of_an_illness_is_kept():
    found = claims("I've never had angina. not allergic to latex tho")
    assert [(it.predicate, it.value.text, it.negated) for it in found] == [
        ("health_condition", "angina", True),
        ("allergy", "latex", True),
    ]


def test_a_ledgers_own_pack_takes_a_name_of_the_profile():
    pack = 'name = "mine"\n[predicates.allergy]\nsubject = "person"\nvalue = "code"\n'
    assert [it.predicate for it in claims("im allergic to nuts and im vegan", (pack,))] == ["diet"]


def summary(text):
    found = (
        f"{'not ' * it.negated}{it.predicate}={it.value.text}{' ends' * ('ends' in it.qualifiers)}"
        for it in claims(text)
    )
    return " | ".join(sorted(found)) or "nothing"


def test_what_is_easily_misread_gives_just_its_claims():
    found = [(text, summary(text), expected) for text, expected in cases("misreadings.txt")]
    assert [it for it in found if it[1] != it[2]] == []


def test_a_turn_in_paragraph_tags_reads_like_the_plain_one():
    texts = [text for text, _ in cases("misreadings.txt") + cases("profile.txt")[::4]]
    wrapped = {it: "<p>{}</p>".format(it.replace(" >> ", "</p> >> <p>")) for it in texts}
    assert [it for it in texts if summary(it) != summary(wrapped[it])] == []


@pytest.mark.parametrize(
    ("predicate", "turns", "expected"),
    [
        ("marital_status", ["I'm married.", "I'm divorced now."], ("supported", ["divorced"])),
        ("allergy", ["I'm allergic to nuts.", "turns out it wasnt nuts"], ("contested", ["nuts"])),
        ("opt_out", ["No marketing.", "opt me back in to marketing"], ("refuted", ["marketing"])),
        (
            "opt_out",
            ["No marketing.", "opt me back in to marketing", "Opt me out of marketing."],
            ("supported", ["marketing"]),
        ),
    ],
)
def test_a_later_turn_takes_the_place_of_an_earlier_one(predicate, turns, expected):
    with claimledger.open(":memory:") as ledger:
        for month, text in enumerate(turns, 1):
            ledger.remember(text, user="Ana Roe", time=f"2025-0{month}-10")
        answer = ledger.get("Ana Roe", predicate)
    assert (answer.status, sorted({it.value for it in answer.values})) == expected
