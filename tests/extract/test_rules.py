"""Rule tests are sentences. Unless said, Tor Aasen wrote them on Thursday 10 April 2025."""

import re
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger.algebra.names import name_key
from claimledger.algebra.sources import read_source
from claimledger.algebra.time import parse_zone
from claimledger.extract import claims_in
from claimledger.extract.pack import english
from support.claims import cases

WRITTEN = "2025-04-10"


def drafts(text, zone=UTC, **details):
    details = {"time": WRITTEN, "speaker": "Tor Aasen"} | details
    return claims_in(read_source("s", text, details, zone), zone)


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
        lines.append(" ".join(words))
    return sorted(lines)


def examples(table):
    """Blocks of a text and its claims, which are the lines that start with an arrow."""
    for block in table.strip().split("\n\n"):
        text, *claims = re.split(r"\n +-> ", block)
        yield pytest.param(text.replace("¶", ""), sorted(claims), id=text[:60])


STATED = """
i live in Leeds now
  -> Tor Aasen, residence: Leeds now

I'm living in Oslo these days and I work for Norvane.
  -> Tor Aasen, residence: Oslo now
  -> Tor Aasen, employer: Norvane now

I've lived in Leeds since 2016.
  -> Tor Aasen, residence: Leeds from 2016 now

Dana Royle is CEO of Kelpworks Ltd from September.
  -> Kelpworks Ltd, ceo: Dana Royle from 2025-09

Ana Roe has been CEO of Kelpworks Ltd since September.
  -> Kelpworks Ltd, ceo: Ana Roe from 2024-09 now

Ana Roe joins Kelpworks Ltd on Monday.
  -> Ana Roe, employer: Kelpworks Ltd from 2025-04-14

Ana Roe joined Kelpworks Ltd in 2015, leaving in 2018.
  -> Ana Roe, employer: Kelpworks Ltd from 2015
  -> Ana Roe, employer: Kelpworks Ltd to 2018

Ana Roe works for the Department for Ports and Harbours.
  -> Ana Roe, employer: Department for Ports and Harbours now

Called Lev Marsh who lives in Riga.
  -> Lev Marsh, residence: Riga now

Case note 23/03/2019 - Lev Marsh lives in Riga.
  -> Lev Marsh, residence: Riga seen 2019-03-23

Big news 🎉 I just started a new job at Norvane!
  -> Tor Aasen, employer: Norvane now

My colleague Lev Marsh works as a nurse at St Mary's Hospital.
  -> Lev Marsh, employer: St Mary's Hospital now

José van der Berg, 52, works for the Bank of England and lives in São Paulo.
  -> José van der Berg, employer: Bank of England now
  -> José van der Berg, residence: São Paulo now

Ana Roe is a senior engineer at Marsh & Roe.
  -> Ana Roe, employer: Marsh & Roe now

Lev Marsh (DOB 23/04/1970) resides at 14 Harbour Road, Bristol.
  -> Lev Marsh, date_of_birth: 1970-04-23
  -> Lev Marsh, residence: Bristol now

Ana Roe and Lev Marsh live in York.
  -> Ana Roe, residence: York now
  -> Lev Marsh, residence: York now

Ana Roe lives in York and Lev Marsh lives in Riga.
  -> Ana Roe, residence: York now
  -> Lev Marsh, residence: Riga now

Ana Roe lived in Leeds until 2019, when she moved to York.
  -> Ana Roe, residence: Leeds to 2019
  -> Ana Roe, residence: York from 2019

Born in Lagos in 1984, Imara Doyle is a nurse.
  -> Imara Doyle, date_of_birth: 1984

Ida Lund (4 May 1901 – 2 June 1980) was a Danish chemist.
  -> Ida Lund, date_of_birth: 1901-05-04

My date of birth is March 2, 1984.
  -> Tor Aasen, date_of_birth: 1984-03-02

Kelpworks CEO Dana Royle said that sales would grow.
  -> Kelpworks, ceo: Dana Royle now

Dana Royle, the founder and CEO of Kelpworks, spoke on Tuesday.
  -> Kelpworks, ceo: Dana Royle now
  -> Kelpworks, founded_by: Dana Royle

Kelpworks' chief executive, Dana Royle, resigned on 3 March 2025.
  -> Kelpworks, ceo: Dana Royle to 2025-03-03

Piet Smalberg served as CEO of Kelpworks Ltd from 2015 to 2025.
  -> Kelpworks Ltd, ceo: Piet Smalberg from 2015 to 2025

Dana Royle succeeded Piet Smalberg as CEO of Kelpworks Ltd on 1 March 2025.
  -> Kelpworks Ltd, ceo: Dana Royle from 2025-03-01
  -> Kelpworks Ltd, ceo: Piet Smalberg to 2025-03-01

As of 1 March 2025, the CEO of Kelpworks Ltd is Dana Royle.
  -> Kelpworks Ltd, ceo: Dana Royle seen 2025-03-01

Kelpworks Ltd, a subsidiary of Norvane Holdings, is a rope maker based in Aberdeen, Scotland.
  -> Kelpworks Ltd, parent_organization: Norvane Holdings now
  -> Kelpworks Ltd, headquarters: Aberdeen now

Aberdeen-based Kelpworks Ltd was acquired by Norvane Holdings for $5m in May 2023.
  -> Kelpworks Ltd, headquarters: Aberdeen now
  -> Kelpworks Ltd, parent_organization: Norvane Holdings from 2023-05

Norvane Holdings sold Kelpworks Ltd to Brine Capital in 2024.
  -> Kelpworks Ltd, parent_organization: Brine Capital from 2024
  -> Kelpworks Ltd, parent_organization: Norvane Holdings to 2024

Founded in 1998 by the Dutch engineer Ana Roe, Kelpworks moved its head office to Dundee in 2022.
  -> Kelpworks, founded_by: Ana Roe
  -> Kelpworks, inception: 1998
  -> Kelpworks, headquarters: Dundee from 2022
"""

NOT_PLAINLY_STATED = """
Dana Royle has resigned as CEO of Kelpworks Ltd.
  -> Kelpworks Ltd, ceo: not Dana Royle now

Ana Roe moved to Leeds as a child.
  -> Ana Roe, residence: Leeds (past)

Ana Roe moved to Leeds for six months in 2019.
  -> Ana Roe, residence: Leeds (past)

Ana Roe will move to Leeds in September.
  -> Ana Roe, residence: Leeds (hedged) from 2025-09

I no longer work at Norvane.
  -> Tor Aasen, employer: not Norvane now

Dana Royle is not the CEO of Kelpworks Ltd.
  -> Kelpworks Ltd, ceo: not Dana Royle now

It isn't true that I don't live in Leeds.
  -> Tor Aasen, residence: Leeds now

No, I live in Leeds.
  -> Tor Aasen, residence: Leeds now

Lev Marsh denied that he works for Norvane.
  -> Lev Marsh, employer: not Norvane (hedged)

I think Lev Marsh lives in Riga.
  -> Lev Marsh, residence: Riga (hedged)

Lev Marsh lives in Riga, apparently.
  -> Lev Marsh, residence: Riga (hedged)

Ana Roe will move to York on 1 June 2025 and work at Norvane.
  -> Ana Roe, residence: York (hedged) from 2025-06-01
  -> Ana Roe, employer: Norvane (hedged)

Former Kelpworks CEO Piet Smalberg was arrested on 3 March 2025.
  -> Kelpworks, ceo: Piet Smalberg (past)

Ana Roe lived in Leeds in 2019.
  -> Ana Roe, residence: Leeds (past)

Ana Roe moved to Leeds in the 1990s.
  -> Ana Roe, residence: Leeds (past)

Ana Roe moved to Leeds in 1990. She later moved to York.
  -> Ana Roe, residence: Leeds from 1990
  -> Ana Roe, residence: York (past)
"""

ACROSS_SENTENCES_AND_LAYOUT = """
Dr Lev Marsh signed the form. Marsh lives in Riga. He works at Acme, Inc. His employer is Norvane.
  -> Dr Lev Marsh, residence: Riga now
  -> Dr Lev Marsh, employer: Acme, Inc now
  -> Dr Lev Marsh, employer: Norvane now

Kelpworks Ltd makes rope. It was founded in 1998. Dana Royle was appointed CEO in 2020.
  -> Kelpworks Ltd, inception: 1998
  -> Kelpworks Ltd, ceo: Dana Royle from 2020

Imara Doyle lives in
Leeds and works at
Kelpworks Ltd.
  -> Imara Doyle, residence: Leeds now
  -> Imara Doyle, employer: Kelpworks Ltd now

# Kelpworks Ltd
- **Imara Doyle** lives in [Leeds](https://example.org/leeds)
- Lev Marsh lives in Riga
  -> Imara Doyle, residence: Leeds now
  -> Lev Marsh, residence: Riga now

> I live in Leeds.
¶
I live in York.
  -> Tor Aasen, residence: York now

<p><b>Ana Roe</b> lives in \x1b[31mCork\x1b[0m.</p>
  -> Ana Roe, residence: Cork now

Update: I live in York.
[10:02] Lev: I live in Riga.
Customer said: I live in Cork.
  -> Tor Aasen, residence: York now
  -> Lev, residence: Riga now

I live in York.
-----Original Message-----
I live in Cork.
  -> Tor Aasen, residence: York now

Customer: Ana Roe
Customer ID: C-1
Employer: Self Employed
DOB: 2 March 1984
  -> Ana Roe, date_of_birth: 1984-03-02

Ana: I live in Leeds.
Lev: I work at Norvane.
  -> Ana, residence: Leeds now
  -> Lev, employer: Norvane now

**Company:** Kelpworks Ltd
**CEO:** Dana Royle (since 2025)
**Founded:** 1998
  -> Kelpworks Ltd, ceo: Dana Royle from 2025 now
  -> Kelpworks Ltd, inception: 1998
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [*examples(STATED), *examples(NOT_PLAINLY_STATED), *examples(ACROSS_SENTENCES_AND_LAYOUT)],
)
def test_claims(text, expected):
    assert found(text) == expected
    assert found(text.replace("\n", "\r\n")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "My sister lives in Cork. She works at Norvane.",
        "Ana Roe met Eva Lund. She lives in York.",
        'Lev said "I live in Riga".',
        "I don't think Lev Marsh lives in Riga.",
        "There is no evidence that Lev Marsh works for Norvane.",
        "Please confirm that Ana Roe lives in Leeds.",
        "Ana Roe lives in Leeds if the form is right.",
        "Should Ana Roe move to Leeds, we will write.",
        "I wish I lived in Paris.",
        "Ana Roe doesn't work at Kelpworks Ltd on Fridays.",
        "Ana Roe hasn't lived in Leeds for long.",
        "I don't just work at Norvane, I run it.",
        "Daughter lives in Perth.",
        "Caller: I live in Leeds.",
        "I was born in March.",
        "Ana Roe was born in 1985 or 1986.",
        "Ana Roe moved to Accounts Payable in March 2024.",
        "Ana Roe is CEO of Consumer Banking at Kelpworks Ltd.",
        "Ana Roe and Lev Marsh live in Leeds and York respectively.",
        "Kelpworks Ltd is a lender to small businesses based in Wales.",
        "Ana Roe joined Kelpworks Ltd as a customer in 2019.",
        "Ana Roe left Kelpworks Ltd at 5pm yesterday.",
        "TODO: confirm Ana Roe lives in Leeds",
        "I almost moved to Paris.",
        "Ana Roe has not moved to Leeds.",
        "The brother of Lev Marsh lives in Riga.",
        "Ana Roe lives in York or Leeds.",
        "Ana Roe lives in York and Leeds.",
        "Ana Roe lives in Lev Marsh's flat.",
        "Ana Roe works at Marks and Spencer.",
        "I joined Sarah for dinner yesterday.",
        "I left London on Monday.",
        "Ana Roe joined the Labour Party in 1990.",
        "Production moved to China in 2020.",
        "Kelpworks Ltd moved to Leeds in 2020.",
        "Dana Royle is the deputy CEO of Kelpworks Ltd.",
        "Dana Royle is the assistant to the CEO of Kelpworks Ltd.",
        "The wife of the CEO of Kelpworks, Dana Royle, spoke.",
        "Norvane Holdings acquired a 20% stake in Kelpworks Ltd.",
        "Norvane Holdings acquired Kelpworks shares.",
        "Kelpworks Ltd is 16% owned by Norvane Holdings.",
        "The Kelp Rising (1717–1720) was a revolt.",
        "Ana Roe lived in Leeds from 2019 until the war of 2016 or so?",
        "```\nAna Roe lives in Leeds.\n```",
        "Customer: Imara Doyle\nEmployer: Unknown\nSpouse: Tor Aasen\nDate of birth: 2 March 1984",
    ],
)
def test_no_claim(text):
    assert found(text) == []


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
        ("last week", "2025"),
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
    assert found(f"I moved to Cork {tail}.") == ["Tor Aasen, residence: Cork now"]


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


PROSE = [case for case in cases("prose.jsonl") if case["predicate"] in english().predicates]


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


FRAGMENTS = sorted(
    {
        word
        for line in (STATED + ACROSS_SENTENCES_AND_LAYOUT).split("\n")
        if "->" not in line
        for word in line.split()
    }
)
soup = st.lists(
    st.sampled_from([*FRAGMENTS, *'\n ( ) " , ; : - . | 0000 9999 99/99/2020'.split(" ")])
    | st.characters(exclude_categories=["Cs"], exclude_characters="\0"),
    max_size=14,
)
EXAMPLES = [example.values[0] for example in examples(STATED)]


@settings(max_examples=300)
@given(
    st.sampled_from(EXAMPLES),
    soup,
    st.randoms(),
    st.sampled_from([None, "0001-01-01", WRITTEN, "9999-12-31"]),
)
def test_no_text_breaks_the_extractor_or_its_spans(sentence, noise, random, time):
    pieces = sentence.split()
    for piece in noise:
        pieces.insert(random.randint(0, len(pieces)), piece)
    text = " ".join(pieces)
    for draft in drafts(text, time=time):
        start, end = draft.span
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
