import decimal
from datetime import UTC, date

import pytest

from claimledger import Entity, InputError
from claimledger.model.values import read_value


def compatible(one, other):
    return read_value(one, UTC).is_compatible(read_value(other, UTC))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("NORVANE", "Norvane"),
        ("Kelpworks Ltd.", "kelpworks  Limited"),
        ("Acme, Inc.", "Acme Incorporated"),
        ("Marsh & Roe S.A.", "Marsh and Roe SA"),
        ("Dr. Ana Roe", "Ana Roe"),
        ("Mrs Roe", "Ms Roe"),
        ("J.R. O’Neil", "J. R. O'Neil"),
        ("Jose\u0301", "José"),
        (Entity("Ana Roe", "C-1"), "Ms Ana Roe"),
        ("$5m", "USD 5,000,000"),
        ("€1.2 billion", "1200m EUR"),
        ("1,200.50", 1200.5),
        ("12 kg", "12.0kg"),
        ("1.5 km", "1,500 m"),
        ("2 lb", "907.18474 g"),
        ("50 bps", "0.5%"),
        ("5 million", 5_000_000),
        ("-$5", "USD -5"),
        ("3 million euros", "€3m"),
        ("1984", "1984-03-02"),
        (1984, date(1984, 3, 2)),
        ("2 March 1984", "1984-03-02"),
        ("TRUE", True),
    ],
)
def test_one_meaning(one, other):
    assert compatible(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("HX-7731", "HX-7732"),
        ("Kelpworks Ltd", "Kelpworks Inc"),
        ("Kelpworks Ltd", "Kelpworks"),
        ("MS Marine Ltd", "Marine Ltd"),
        ("Mr Roe", "Mrs Roe"),
        (Entity("Ana Roe", "C-1"), Entity("Ana Roe", "C-2")),
        ("C++", "C"),
        ("A-", "A+"),
        ("a.b@example.org", "ab@example.org"),
        ("$5m", "£5m"),
        ("007", "7"),
        ("5%", "5"),
        ("5 kg", "5 m"),
        ("1990s", "1990 seconds"),
        ("1984-03", "1984-04-02"),
        ("1" * 35 + "1", "1" * 35 + "2"),
    ],
)
def test_two_meanings(one, other):
    assert not compatible(one, other)


@pytest.mark.parametrize(
    ("given", "value_type"),
    [
        ("3M", "entity"),
        ("5 High Street", "entity"),
        ("0042", "entity"),
        ("two\nlines", "text"),
        ("x" * 400, "text"),
        ("$3M", "money"),
    ],
)
def test_the_type_follows_the_form(given, value_type):
    value = read_value(given, UTC)
    assert (value.type, value.text) == (value_type, given)


def test_text_is_compared_exactly():
    assert not read_value("Secret", UTC, "text").is_compatible(read_value("secret", UTC, "text"))


def test_the_hosts_decimal_context_changes_nothing():
    with decimal.localcontext(prec=3):
        assert not compatible("$1,234,561", "$1,234,562")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("soon", "date"),
        ("1984-02-30", "date"),
        ("five", "money"),
        ("yes", "boolean"),
        (float("nan"), None),
        (10**50, None),
        ([1], None),
        ("", None),
    ],
)
def test_a_value_that_does_not_fit_is_refused(given, expected):
    with pytest.raises(InputError, match="value"):
        read_value(given, UTC, expected)
