"""Proposals whose value is not spelt as in the quote. The cases are model-labelled."""

import pytest

from claimledger import ExtractionError, InputError

# The turn, the value, and the words that are named. It is Monday 10 March 2025.
ACCEPTED = """
I earn 42k a year. | £42,000
I earn 42k a year. | 42000 | 42k
I'm on forty-two grand. | £42,000
I paid 1.5 mil for it. | $1,500,000
I have three children. | 3
I have a dozen hens. | 12 | a dozen
I weigh 12 stone. | 76 kg | 12 stone
My operation is next Friday. | 2025-03-14
My operation is next Friday. | 2025-03-21 | next Friday
My accident was yesterday. | 2025-03-09
My number is 07700 900123. | +447700900123
My email is ana at example dot com. | ana@example.com | ana at example dot com
I live in NYC. | New York | NYC
I'm a veggie. | vegetarian | veggie
I'm a veggie. | Vegetarian | veggie
Ich verdiene 42.000 Euro. | €42,000
Ich wohne in Köln. | Cologne | Köln
Gano 42 mil euros al año. | EUR 42000
私は東京に住んでいます。 | 東京
東京に住んでいます。 | Tokyo | 東京
年収は５００万円です。 | JPY 5,000,000
私の年収は四百二十万円です。 | 4200000
誕生日は1984年3月2日です。 | 1984-03-02
手術は来週の金曜日です。 | 2025-03-21 | 来週の金曜日
すみません、私は大阪に住んでいます。 | 大阪
我住在北京。 | 北京
我有3个孩子。 | 3
ฉันอยู่ที่กรุงเทพ | กรุงเทพ
"""
REFUSED = """
I earn 42k a year. | £52,000 | | does not contain
I earn 42k a year. | £52,000 | 42k | do not mean
I earn 42k a year. | £42,000 | 43k | not in the quote
I earn 42 k a year. | 42 | 42 | do not mean
I earn $42k a year. | £42,000 | 42k | do not mean
I earn 42k in Leeds. | £42,000 | Leeds | do not mean
I don't earn 42k. | £42,000 | | denies
I might earn 42k. | £42,000 | 42k | hedges
My brother earns 42k. | £42,000 | | not about
I weigh 80 kg. | 76 kg | 80 kg | do not mean
My operation is next Friday. | 2025-03-15 | next Friday | do not mean
My operation is next Friday. | 2025-03-07 | | does not contain
My operation is in Leeds. | 2025-03-14 | Leeds | do not mean
I was born in 1984. | 1984-03-02 | 1984 | do not mean
My number is 07700 900123. | +447700900124 | 07700 900123 | do not mean
I live in Leeds. | Paris | Leeds | do not mean
I live in Leeds. | Paris | | does not contain
Ana Roe no longer at MI Labs in Leeds. | Leeds | | denies
Tor lives in Leeds, MI. | Leeds | | not about
I earn 42k. | banana | 42k | do not mean
i live in leeds | Paris | leeds | do not mean
Ich wohne nicht in Köln. | Köln | | denies
Meine Mutter wohnt in Köln. | Köln | | not about
私は東京に住んでいません。 | 東京 | | denies
私の母は東京に住んでいます。 | 東京 | | not about
たぶん東京に引っ越します。 | 東京 | | hedges
東京は遠いですか。 | 東京 | | question
年収は５００万円です。 | JPY 500 | | does not contain
年収は５００万円です。 | $5,000,000 | ５００万円 | do not mean
誕生日は1984年3月2日です。 | 1984-03-03 | 1984年3月2日 | do not mean
我不住在北京。 | 北京 | | denies
"""


def rows(listed):
    return [
        [*(it.strip() or None for it in line.split("|")), None] for line in listed.split("\n")[1:-1]
    ]


def proposed(ledger, text, value, words):
    [name] = ledger.remember(
        text, user="Ana Roe", thread=f"{text}{value}{words}", time="2025-03-10"
    ).sources
    return {"subject": "Ana Roe", "predicate": "p", "value": value} | {
        "source": name,
        "quote": text,
        "words": words,
    }


def test_what_the_words_may_mean_is_accepted(ledger):
    write = ledger.propose_many([proposed(ledger, *row[:3]) for row in rows(ACCEPTED)])
    assert write.notes == ()
    assert [[it.citation.quote, it.value] for it in write.claims] == [r[:2] for r in rows(ACCEPTED)]
    ledger.verify()


def test_what_they_cannot_mean_is_refused(ledger):
    write = ledger.propose_many([proposed(ledger, *row[:3]) for row in rows(REFUSED)])
    assert [(it.citation.quote, it.value) for it in write.claims] == []
    causes = zip(rows(REFUSED), write.notes, strict=True)
    assert [(row, note.text) for row, note in causes if row[3] not in note.text] == []


def test_bad_proposals_do_not_stop_the_good(ledger):
    good = proposed(ledger, "I earn 42k.", "£42,000", None)
    source = good.pop("source")
    bad = ["junk", good | {"colour": 1}, good | {"source": "absent"}, good | {"value": None}]
    write = ledger.propose_many([*bad, good, good | {"words": 7}], source=source)
    assert [claim.value for claim in write.claims] == ["£42,000"]
    assert [note.place for note in write.notes] == [f"proposal {n}" for n in (1, 2, 3, 4, 6)]
    with pytest.raises(InputError, match="does not contain"):
        ledger.propose(**good | {"value": "£4"}, source=source)


class Model:
    name, version = "model", "1"

    def extract(self, document):
        if "42k" not in document.text:
            raise TimeoutError("no answer")
        row = {"subject": "Ana Roe", "predicate": "pay", "span": (0, len(document.text))}
        return [row | {"value": "£9"}, row | {"value": "£42,000", "words": "42k"}]


def test_an_extractor_never_loses_a_turn(ledger):
    said = ledger.remember(["It is 42k.", "I live in Leeds."], user="Ana Roe", extractors=[Model()])
    assert len(said.sources) == 2
    assert [claim.value for claim in said.claims] == ["£42,000", "Leeds"]
    first, second = said.notes
    assert "claim 1 of extractor model" in first
    assert "does not contain the value '£9'" in first
    assert "TimeoutError: no answer" in second


@pytest.mark.parametrize("text", ["It is 42k.", "I live in Leeds."])
def test_ingest_still_raises(ledger, text):
    before = ledger.position
    with pytest.raises(ExtractionError):
        ledger.ingest(text, "note", extractors=[Model()])
    assert ledger.position == before
