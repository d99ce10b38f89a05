import random
from datetime import UTC
from itertools import pairwise

import pytest

from claimledger.extract.grammar.literals import literals
from claimledger.model.values import read_value


def read(text):
    return [(text[each.start : each.end], each.kind, each.text) for each in literals(text)]


@pytest.mark.parametrize(
    ("written", "kind", "meaning"),
    [
        ("$5m", "money", "5000000 USD"),
        ("$5MM", "money", "5000000 USD"),
        ("USD 5,000,000", "money", "5000000 USD"),
        ("US$ 1.250 billion", "money", "1250000000 USD"),
        ("£4.2 billion", "money", "4200000000 GBP"),
        ("£4.2\nBillion", "money", "4200000000 GBP"),
        ("£85k", "money", "85000 GBP"),
        ("5 million euros", "money", "5000000 EUR"),
        ("five million dollars", "money", "5000000 USD"),
        ("5 million Canadian dollars", "money", "5000000 CAD"),
        ("$5 million CAD", "money", "5000000 CAD"),
        ("R$40m", "money", "40000000 BRL"),
        ("€1.200,50", "money", "1200.5 EUR"),
        ("€2,5 million", "money", "2500000 EUR"),
        ("EUR 5 000 000", "money", "5000000 EUR"),
        ("CHF 1'250'000", "money", "1250000 CHF"),
        ("₹12,50,000", "money", "1250000 INR"),
        ("300 €", "money", "300 EUR"),
        ("-$3.1m", "money", "-3100000 USD"),
        ("25 per cent", "percent", "25 %"),
        ("twenty-five percent", "percent", "25 %"),
        ("12,5 %", "percent", "12.5 %"),
        ("−0.4%", "percent", "-0.4 %"),
        ("1,200", "quantity", "1200 "),
        ("3.5 million", "quantity", "3500000 "),
        ("12k", "quantity", "12000 "),
        ("40 tonnes", "quantity", "40000 kg"),
    ],
)
def test_an_amount_keeps_its_meaning(written, kind, meaning):
    [(span, found_kind, text)] = read(f"The figure for 2023 was {written}, they said.")
    quantity = read_value(text, UTC).quantity
    assert (span, found_kind, f"{quantity.digits} {quantity.unit}") == (written, kind, meaning)


@pytest.mark.parametrize(
    "written",
    (
        "$5-7m|$5m–$7m|$5m - $7m|$50-70|$5 to $7 million|$5m to $7m|between $5m and $7m|5-7%"
        "|5 to 7 per cent|5% or 6%|ranging from 5% to 7%|from $5 to $7 million|about 20%|~20%"
        "|more than 25%|just under £2m|at least 1,200 staff|up to $3m|c. €4m|25% or more|$5m+"
        "|an estimated $4bn|> 50%|1,000-1,500 staff|€1.200|5m|.5%|33 1/3%|Z$500|₹5 crore"
        "|two hundred and five million dollars|5 000 euros|3 percentage points|$1,23,4"
        "|5 million Jamaican dollars|1,000 years ago|3 days ago|2 March 1984|$5 hundred"
        "|on pages 12,15"
    ).split("|"),
)
def test_what_is_no_exact_figure_is_left_out(written):
    assert read(f"It was {written} in all.") == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Revenue rose from $5m to $7m.", ["$5m", "$7m"]),
        ("Revenue rose 12% to £7m.", ["12%", "£7m"]),
        ("Sales fell by $2m to $7m.", ["$2m", "$7m"]),
        ("They hold 60% and 40% respectively.", ["60%", "40%"]),
        ("It raised its stake in 2021 to 30%.", ["30%"]),
        ("It earned $5m to 30 June.", ["$5m"]),
        ("2023 - $5m", ["$5m"]),
        ("It has 1,200 employees and a 51%-owned unit.", ["1,200", "51%"]),
    ],
)
def test_neighbouring_figures_are_no_range(text, values):
    assert [each.text for each in literals(text)] == values


@pytest.mark.parametrize(
    ("before", "number"),
    [
        ("Try", "+44 (0)20 7946 0958"),
        ("Try", "+14155550132"),
        ("Try", "(415) 555-0132"),
        ("Try", "415.555.0132 ext. 12"),
        ("Try", "020 7946 0958"),
        ("Try", "07700 900123"),
        ("my number is", "07700900123"),
        ("Tel:", "01 99 00 12 34"),
        ("About the invoice, call Ines on", "555-0132"),
    ],
)
def test_phone_numbers(before, number):
    assert read(f"{before} {number}.") == [(number, "phone", number)]


@pytest.mark.parametrize(
    "text",
    [
        "Call on 2024-03-05.",
        "Call on 05.03.2024 10.30.",
        "Contact: 2019-2023",
        "Call at 10.30-11.30.",
        "Invoice no. 415-555-0132 is due.",
        "Call about order 020 7946 0958.",
        "Her customer number is 07700 900123.",
        "See INV-415-555-0132.",
        "It sold 4155550132 units.",
        "Reach the host at 192.168.100.200.",
        "Growth was +1234567.89 overall.",
        "Account 12345678901234567888 is closed.",
    ],
)
def test_other_numbers_are_not_phones(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("written", "kind", "value"),
    [
        ("GB82 WEST 1234 5698 7654 32", "iban", "GB82WEST12345698765432"),
        ("de89370400440532013000", "iban", "DE89370400440532013000"),
        ("BE68 5390 0754 7034", "iban", "BE68539007547034"),
        ("GB83 WEST 1234 5698 7654 32", "bad_iban", "GB83WEST12345698765432"),
        ("506700GE1G29325QX363", "lei", "506700GE1G29325QX363"),
        ("506700GE1G29325QX364", "bad_lei", "506700GE1G29325QX364"),
        ("n.o'hara+5k@mail.example.org", "email", "n.o'hara+5k@mail.example.org"),
        ("https://example.org/a?off=20%25", "url", "https://example.org/a?off=20%25"),
        ("www.example.org", "url", "www.example.org"),
    ],
)
def test_identifiers_and_addresses(written, kind, value):
    for frame in ("Use {} FROM now on.", "Use this ({}).", "Use '{}'."):
        assert read(frame.format(written)) == [(written, kind, value)]


def test_any_text_gives_ordered_spans_whose_amounts_parse():
    pieces = (
        "$ € USD 5 000 1,200 2.5 - – + ( ) % m million to ſix six @ a.org www. GB82 ٣ , .".split()
    )
    chance = random.Random(1)
    amounts = 0
    for _ in range(5000):
        text = "".join(chance.choice(pieces) + chance.choice(["", " "]) for _ in range(9))
        found = literals(text)
        assert all(one.end <= other.start for one, other in pairwise(found)), text
        for each in found:
            if each.kind in ("money", "percent", "quantity"):
                assert read_value(each.text, UTC).quantity, text
                amounts += 1
    assert amounts > 100
