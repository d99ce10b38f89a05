"""Whose a reading is, from its source's name and through the whole ledger."""

import io

import pytest

import claimledger
from claimledger.algebra.readings import series_of


@pytest.mark.parametrize(
    "names",
    [
        "statement-2024-03-01.pdf|Statement 2 March 2024.pdf|statement_20240303.pdf|statement.pdf",
        "statement-03-04-2024.pdf|statement Mar 5th, 2024.pdf|statement (2).pdf|statement-17.pdf",
        "bank/2024/03/01.txt|bank/2024/3/2.txt|bank/2024-04.txt|bank/Q1 2024.txt|bank/jan.txt",
        "feed 2024-03-01T10:00:00Z|feed 2024-03-01 11:30|feed_20240301_120000|feed#7",
        "monday.txt|tuesday.txt|01.03.24.txt|2024-03-01.txt",
        "day1|day2|Day 365",
        "残高2024-03-01.csv|残高2024-03-02.csv",
    ],
)
def test_issues_of_one_series(names):
    assert len(set(map(series_of, names.split("|")))) == 1


@pytest.mark.parametrize(
    "names",
    [
        "sensor-1|sensor-2|sensor",
        "tarn/2024-03-01.pdf|wexo/2024-03-01.pdf",
        "branch 12 2024-03-01|branch 11 2024-03-01|branch 13 2024-03-01",
        "statement-55512345|statement-55512346",
        "#general|#random",
    ],
)
def test_other_voices(names):
    assert len(set(map(series_of, names.split("|")))) == len(names.split("|"))


def held(ledger, subject="Ana Roe", predicate="balance"):
    answer = ledger.as_of().get(subject, predicate)
    return answer.status, sorted(side.value for side in answer.values)


class Balances:
    name, version = "balances", "1"

    def extract(self, document):
        span = (document.text.index("$"), len(document.text))
        value = document.text[span[0] :]
        yield {"subject": "Ana Roe", "predicate": "balance", "value": value, "span": span}


def test_statements_are_read_at_their_own_times_in_any_order(ledger):
    for day in (2, 3, 1):
        time = f"2024-03-0{day}"
        ledger.ingest(f"Closing ${day}", f"tarn-{time}.txt", time=time, extractors=[Balances()])
    assert held(ledger) == ("supported", ["$1", "$2", "$3"])
    ledger.define("balance", sampled=True)
    assert held(ledger) == ("supported", ["$3"])
    assert ledger.as_of().get("Ana Roe", "balance").values[0].claims[0].seen_at is None
    ledger.ingest("Closing $4", "wexo.txt", time="2024-03-04", extractors=[Balances()])
    assert held(ledger) == ("contested", ["$3", "$4"])
    ledger.verify()


def test_a_speaker_is_one_voice_in_every_thread(ledger):
    for thread, town, time in [("a", "Leeds", "2024-03-01"), ("b", "York", "2024-05-01")]:
        ledger.remember(f"I live in {town}.", user="Ana Roe", thread=thread, time=time)
    assert held(ledger, predicate="residence") == ("contested", ["Leeds", "York"])
    ledger.define("residence", sampled=True)
    assert held(ledger, predicate="residence") == ("supported", ["York"])


def test_a_tables_rows_are_one_voice(ledger, tmp_path):
    ledger.define("balance", sampled=True)
    for day in (1, 3):
        rows = "".join(f"Ana Roe,balance,${n},2024-03-0{n}\n" for n in (day + 1, day))
        path = tmp_path / f"balances-2024-03-0{day}.csv"
        path.write_text("subject,predicate,value,seen_at\n" + rows)
        ledger.import_table(path)
    assert held(ledger) == ("supported", ["$4"])


def test_a_pack_defines_a_sampled_predicate(ledger):
    pack = b"""name = "bank"
[predicates.closing_balance]
subject = "org"
value = "money"
cardinality = "one"
sampled = true
nouns = ["closing balance"]
"""
    ledger.adopt_rules(io.BytesIO(pack))
    for day in (1, 2):
        time = f"2024-03-0{day}"
        ledger.ingest(f"The closing balance of Tarn Ltd is ${day}.", f"{time}.txt", time=time)
    assert held(ledger, "Tarn Ltd", "closing_balance") == ("supported", ["$2"])


def test_a_timeless_predicate_has_no_readings(ledger):
    with pytest.raises(claimledger.InputError, match="one moment"):
        ledger.define("date_of_birth", sampled=True)
