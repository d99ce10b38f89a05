"""Rule tests are sentences. Unless said, Tor Aasen wrote them on Thursday 10 April 2025."""

from datetime import UTC

import pytest

from claimledger.extract import built_in_packs, read, rulebook, run_examples
from claimledger.model.names import name_key
from claimledger.model.sources import read_source
from claimledger.model.time import parse_zone
from support.claims import cases
from support.sentences import FILES, examples

WRITTEN = "2025-04-10"


def drafts(text, zone=UTC, **details):
    details = {"time": WRITTEN, "speaker": "Tor Aasen"} | details
    return read(read_source("s", text, details, zone), zone, rulebook(())).drafts


def found(text, **details):
    """Each claim as "subject, predicate: value", then its dates. "now" is seen as written."""
    lines = []
    for draft in drafts(text, **details):
        words = [
            f"{draft.subject.name}, {draft.predicate}:",
            *["not"] * draft.negated,
            draft.value.text,
        ]
        words += [f"({draft.modality})"] * (draft.modality != "stated")
        for label, time in [
            ("from", draft.valid_from),
            ("to", draft.valid_to),
            ("seen", draft.seen_at),
        ]:
            words += [f"{label} {time.text}".replace(f"seen {WRITTEN}", "now")] if time else []
        lines.append(" ".join(words + [f"{k}={v}" for k, v in draft.qualifiers.items()]))
    return sorted(lines)


EXAMPLES = [
    pytest.param(text, claims, id=f"{name}: {text[:60]}")
    for name in FILES
    for text, claims in examples(name)
]


@pytest.mark.parametrize(("text", "expected"), EXAMPLES)
def test_claims(text, expected):
    assert found(text) == expected
    assert found(text.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize(
    ("phrase", "start"),
    [
        ("on 2025-03-15", "2025-03-15"),
        ("on the 3rd of March, 2025", "2025-03-03"),
        ("on Sept. 3, 2024", "2024-09-03"),
        ("on 15/03/2025", "2025-03-15"),
        ("on 03/04/2024", "2024"),
        ("in 2024-05", "2024-05"),
        ("in early 2019", "2019"),
        ("in the summer of 2019", "2019"),
        ("today", "2025-04-10"),
        ("the day before yesterday", "2025-04-08"),
        ("on Monday", "2025-04-07"),
        ("last Thursday", "2025-04-03"),
        ("ten days ago", "2025-03-31"),
        ("three weeks ago", "2025-03"),
        ("last week", "2025-04-10"),  # the year alone would not put it after anything
        ("5 months ago", "2024-11"),
        ("two years ago", "2023"),
        ("last year", "2024"),
        ("last April", "2024-04"),
        ("in March", "2025-03"),
        ("in December", "2024-12"),
        ("on 2 May", "2024-05-02"),
        ("in May last year", "2024-05"),
        ("with effect from 1 May", "2025-05-01"),
    ],
)
def test_dates_keep_their_stated_precision(phrase, start):
    assert found(f"I moved to Cork {phrase}.") == [f"Tor Aasen, residence: Cork from {start}"]


@pytest.mark.parametrize(
    "tail", ["but we may sell", "and they march on", "with April Jones", "with 1500 books"]
)
def test_words_that_only_look_like_dates_are_none(tail):
    assert found(f"I moved to Cork {tail}.") == ["Tor Aasen, residence: Cork from 2025-04-10"]


def test_an_impossible_date_is_no_bound():
    assert found("I moved to Cork on 31 February 2024.") == ["Tor Aasen, residence: Cork (past)"]


def test_a_relative_date_is_left_unresolved_in_a_source_with_no_time():
    assert found("I moved to Cork yesterday.", time=None) == ["Tor Aasen, residence: Cork"]


def test_yesterday_is_counted_in_the_ledgers_zone():
    details = {"time": "2025-04-10T20:00Z", "zone": parse_zone("Asia/Tokyo")}
    assert found("I moved to Cork yesterday.", **details) == [
        "Tor Aasen, residence: Cork from 2025-04-10"
    ]


def test_the_first_person_needs_a_speaker():
    assert found("I live in Cork.", speaker=None) == []


@pytest.mark.parametrize(
    "text",
    [
        "He moved to Cork in 2019.",
        "Lev Marsh is a poet. The Marsh Prize was a flop. The Marsh years ended. Marsh moved to "
        "Cork in 2019.",
        "Lev Marsh is a poet. A book on Ana Roe and Tom Lund sold. He moved to Cork in 2019.",
    ],
)
def test_a_source_goes_on_about_whom_its_title_names(text):
    assert found(text, title="Lev Marsh")[-1] == "Lev Marsh, residence: Cork from 2019"


def explained(text):
    source = read_source("s", text, {"time": WRITTEN, "speaker": "Tor Aasen"}, UTC)
    return read(source, UTC, rulebook(()), explain=True)


def test_explaining_changes_no_claim():
    for example in EXAMPLES:
        assert explained(example.values[0]).drafts == drafts(example.values[0])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("So Ana Roe lives in Cork?", "it is a question"),
        ("If Ana Roe lives in Cork, ring her.", "it is under a condition, or only asked for"),
        ("She lives in Cork.", 'it is not clear whom or what "she" means'),
        ("Ana Roe lives in Cork and Leeds.", "it names several, where only one can hold"),
        ("Ana Roe joined Vantor.", "nothing shows that Vantor is a firm"),
        ("Ana Roe's IBAN is GB82 WEST 1234 5698 7654 33.", "its check digits are wrong"),
        ("Ana Roe and Lev Marsh own 40% of Norvane Ltd.", "for each of them or for all together"),
    ],
)
def test_a_near_match_says_why_it_gave_no_claim(text, reason):
    findings = explained(text)
    assert not findings.drafts
    assert any(reason in miss.reason for miss in findings.misses), findings.misses


@pytest.mark.parametrize("pack", built_in_packs(), ids=lambda pack: pack.name)
def test_every_built_in_predicate_has_examples_that_pass(pack):
    assert all(predicate.examples for predicate in pack.predicates.values())
    assert [it for it in run_examples(pack, rulebook(())) if it.missing or it.unexpected] == []


PROSE = cases("prose.jsonl")


@pytest.mark.parametrize("case", PROSE, ids=lambda case: case["text"][:60])
def test_worked_case(case):
    everything = drafts(case["text"], time=case["time"], speaker=case.get("speaker"))
    stated = [
        d.content()
        for d in everything
        if (d.predicate, d.modality) == (case["predicate"], "stated")
    ]

    def matches(claim, pattern):
        return all(
            claim.get(key, False) == wanted
            if key == "negated"
            else claim.get(key, "").startswith(wanted)
            if key.startswith("valid")
            else name_key(claim[key]) == name_key(wanted)
            for key, wanted in pattern.items()
        )

    for pattern in case["claims"]:
        assert any(matches(claim, {"negated": False} | pattern) for claim in stated), stated
    for pattern in case["absent"]:
        assert not any(matches(claim, pattern) for claim in stated), stated
