"""Tables, cover pages, signatures, agreements and attributes, as short whole documents."""

import random
import re
from datetime import UTC

import pytest

from claimledger.extract import read, rulebook
from claimledger.model.sources import read_source
from support.papers import claims_in, papers

PAPERS = list(papers())


@pytest.mark.parametrize(
    ("text", "details", "expected"), [pytest.param(*case, id=name) for name, *case in PAPERS]
)
def test_claims(text, details, expected):
    assert claims_in(text, **details) == expected
    assert claims_in(text.replace("\n", "\r\n"), **details) == expected


def test_no_shuffle_or_cut_of_their_lines_fails_or_invents_a_name():
    chance = random.Random(15)
    lines = [line for _, text, _, _ in PAPERS for line in text.split("\n")]
    for _ in range(250):
        _, text, details, _ = chance.choice(PAPERS)
        kept = text.split("\n")
        for _ in range(chance.randint(1, 6)):
            at, line = chance.randrange(len(kept)), chance.choice(lines)
            cut = chance.randint(0, len(kept[at]))
            kept[at : at + 1] = chance.choice(
                [
                    [line, kept[at]],
                    [kept[at][:cut]],
                    [kept[at][cut:]],
                    [kept[at][:cut] + line],
                    [""],
                ]
            )
        text = "\n".join(kept) + "\n."
        said = f"{text} {details.get('about')} {details.get('title')} Agreement between and in of s"
        said += " Ltd Inc Corp Co"  # as an agreement's name has its parties' legal forms
        for draft in read(read_source("s", text, details, UTC), UTC, rulebook(())).drafts:
            assert all(it in said.lower() for it in re.findall(r"\w+", draft.subject.name.lower()))
            assert text[slice(*draft.span)].strip()
