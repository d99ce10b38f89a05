"""No text makes extraction raise. CLAIMLEDGER_TEST_TEXTS sets how many each seed tries."""

import os
from datetime import UTC
from random import Random

import pytest

from claimledger.extract import read, rulebook
from claimledger.model.sources import read_source
from support.sentences import details, recombined

COUNT = int(os.environ.get("CLAIMLEDGER_TEST_TEXTS", "500"))


@pytest.mark.parametrize("seed", range(4))
def test_no_text_breaks_the_extractor_or_its_spans(seed):
    random, fruitful = Random(seed), 0
    for _ in range(COUNT):
        text, given = recombined(random), details(random)
        # The name is in the message of any fault.
        source = read_source(repr((given, text))[:500], text, given, UTC)
        drafts = read(source, UTC, rulebook(()), explain=True).drafts
        for start, end in (draft.span for draft in drafts):
            assert 0 <= start < end <= len(text)
            assert text[start:end] == text[start:end].strip()
        fruitful += bool(drafts)
    assert fruitful > COUNT / 4, "the texts no longer reach the grammar"


@pytest.mark.parametrize("product", ["iPump", "eBay shop", "3M", "al-Rashid", "iPump Systems"])
def test_a_possessive_before_a_name_with_no_initial_capital(memory, product):
    text = f"We sell Orrin's {product}. Ana Roe lives in Leeds."
    assert [claim.value for claim in memory.ingest(text, "note").claims] == ["Leeds"]
