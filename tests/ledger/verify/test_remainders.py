"""Which quoted passages a bundle of quotes shows, of texts that hold more than the quote."""

import re
from pathlib import Path

import pytest

from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import divided, spans
from claimledger.ledger.verify.bundles.remainders import holds_more

ESCAPE = re.compile(r"\\(?:u....|x..|.)")
_, TUNED, HELD_OUT = (
    [ESCAPE.sub(lambda it: it[0].encode().decode("unicode_escape"), it) for it in group.split("\n")]
    for group in re.split(
        r"\n; \[.*\n", Path(__file__).with_name("uncited.txt").read_text("utf-8").strip()
    )
)


def shown(marked, thread=None, is_cut=True):
    """The passages under the quote, with None for each that is withheld."""
    start, end = marked.index("⟦"), marked.index("⟧") - 1
    text = re.sub("[⟦⟧]", "", marked)
    body = SourceBody("note", "document", "fact", text, thread=thread)
    lengths = divided(body)[0].passages if is_cut else ()
    return [
        None if holds_more(text[a:b], [(max(start - a, 0), end - a)], ["Ana Roe"]) else text[a:b]
        for a, b in spans(SourceBody("note", "document", "fact", text, passages=lengths))
        if a < end and b > start
    ]


@pytest.mark.parametrize(
    ("texts", "thread", "unproved"),
    [(TUNED, None, 47), (TUNED, "chat", 27), (HELD_OUT, None, 25), (HELD_OUT, "chat", 9)],
    ids=["tuned documents", "tuned turns", "held-out documents", "held-out turns"],
)
def test_no_uncited_sentence_is_shown(texts, thread, unproved):
    found = [shown(text, thread) for text in texts]
    assert [it for each in found for it in each if it and "zz" in it.lower()] == []
    assert sum(None in each for each in found) == unproved


def test_the_check_needs_no_help_from_the_cut():
    assert [it for it in TUNED if shown(it, is_cut=False) != [None]] == []


@pytest.mark.parametrize(
    ("cells", "is_shown"),
    [
        ("pay: 91,000.50 | joined: 2020-01-01 | title: Head of Sales", True),
        ("email: ana.roe@x.example | site: https://x.example/a/b | firm: Orrin Co.", True),
        ("address: 12 Victoria Road, St. Albans | tier: gold | status: on hold", True),
        ("note: Suspected of fraud", False),
        ("note: owes the bank money", False),
        ("note: Do Not Lend!", False),
        ("note: REFER TO THE FRAUD TEAM", False),
        ("note: 她的哥哥病了", False),
        ("manager: e4471", False),
        ("next_of_kin: Xiu Lan", False),
        ("with: Peter Lind", False),
        ("with: Lind, Peter", False),
    ],
)
def test_a_row_proves_its_cell_unless_it_has_a_sentence_or_another_person(cells, is_shown):
    assert (None not in shown(f"name: Ana Roe | city: ⟦Cork⟧ | {cells}")) == is_shown
