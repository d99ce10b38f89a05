"""Business papers through the public calls: cited cells, amendments, threads and packs' tables."""

from io import StringIO

import pytest

import claimledger
from claimledger import InputError
from support.documents import at, pdf, run, word

ROWS = [("Subsidiary", "Jurisdiction"), ("Tarn Dairy, Inc.", "Delaware"), ("Brine GmbH", "Germany")]
CAPTION = "Subsidiaries of Tarn Foods Ltd"


def html():
    rows = "".join(f"<tr><td>{name}</td><td></td><td>{place}</td></tr>" for name, place in ROWS)
    return f"<p><b>{CAPTION}</b></p><table>{rows}</table>".encode()


def markdown():
    header, *rows = (f"| {name} | {place} |" for name, place in ROWS)
    return "\n".join([f"# {CAPTION}", "", header, "| --- | --- |", *rows]).encode()


def aligned():
    return "\n".join([CAPTION, "", *(f"{name:30}{place}" for name, place in ROWS)]).encode()


def docx():
    cells = ("".join(f"<tc><p>{run(text)}</p></tc>" for text in row) for row in ROWS)
    return word(f"<p>{run(CAPTION)}</p><tbl>{''.join(f'<tr>{it}</tr>' for it in cells)}</tbl>")


def printed():
    rows = (
        at(72, 660 - 14 * n, row[0]) + at(300, 660 - 14 * n, row[1]) for n, row in enumerate(ROWS)
    )
    return pdf(at(72, 700, CAPTION) + "".join(rows))


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("x.html", html),
        ("x.md", markdown),
        ("x.txt", aligned),
        ("x.docx", docx),
        ("x.pdf", printed),
    ],
)
def test_a_table_gives_the_same_claims_in_every_format_and_each_cites_its_cell(memory, name, make):
    memory.ingest_bytes(make(), name)
    for subsidiary, place in ROWS[1:]:
        [claim] = memory.get(subsidiary, "jurisdiction").values[0].claims
        assert (claim.value, claim.citation.quote) == (place, place)
        [claim] = memory.get(subsidiary, "parent_organization").values[0].claims
        assert (claim.value, claim.citation.quote) == ("Tarn Foods Ltd", subsidiary)


def contract(day, other="Wexo plc", days=30, law="Scotland"):
    return (
        f"This Supply Agreement is made on {day} between Tarn Ltd and {other}.\n\n"
        f"Invoices are payable within {days} days of receipt. "
        f"This Agreement is governed by the laws of {law}."
    )


SUPPLY = "Supply Agreement between Tarn Ltd and Wexo plc"
AMENDMENT = (
    "This First Amendment is made on 2 June 2025 between WEXO PLC and Tarn Limited.\n\n"
    'It amends the Supply Agreement dated 3 March 2024 (the "Agreement").\n\n'
    "Under the Agreement, invoices are payable within sixty (60) days of receipt."
)


def test_an_amendment_succeeds_the_term_that_it_changes(ledger):
    ledger.ingest(AMENDMENT, "amendment")
    ledger.ingest(contract("3 March 2024"), "contract")
    for day, period in [("2024-07-01", "30 days"), ("2025-07-01", "sixty (60) days")]:
        assert ledger.as_of(valid_at=day).require(SUPPLY, "payment_period") == period
    assert ledger.require(SUPPLY, "governing_law") == "Scotland"
    assert not ledger.as_of().conflicts()
    ledger.verify()


def test_other_parties_or_another_date_make_another_agreement(memory):
    memory.ingest(contract("3 March 2024"), "first")
    memory.ingest(contract("3 March 2024", other="Brine GmbH", law="Germany"), "second")
    memory.ingest(contract("9 May 2025", days=45, law="Ireland"), "third")
    assert not memory.as_of().conflicts()
    assert memory.get(SUPPLY, "governing_law").status == "ambiguous"


def test_two_copies_of_one_agreement_that_differ_conflict(memory):
    memory.ingest(contract("3 March 2024"), "ours")
    memory.ingest(contract("3 March 2024", law="Ireland"), "theirs")
    assert [it.predicate for it in memory.as_of().conflicts()] == ["governing_law"]


def test_a_thread_follows_its_deal(memory):
    mails = {
        "2025-03-03": "The facility is $5,000,000. Closing is set for March 31.",
        "2025-03-12": "Committee cut it to $4,000,000.",
        "2025-03-20": "Closing has been pushed to April 15.",
    }
    for day, text in mails.items():
        memory.ingest(text, day, time=day, thread="kelp", speaker="Ida Lund", about="Project Kelp")
    assert memory.require("Project Kelp", "amount") == "$4,000,000"
    assert memory.require("Project Kelp", "closing_date") == "2025-04-15"
    then = memory.as_of(valid_at="2025-03-05")
    assert then.require("Project Kelp", "amount") == "$5,000,000"


def test_an_attribute_conflicts_only_once_it_is_defined(memory):
    memory.ingest("Ana Roe's annual income is £48,000.", "call", time="2025-01-05")
    memory.ingest("Customer: Ana Roe\nAnnual income: £52,000", "form", time="2025-01-05")
    assert len(memory.get("Ana Roe", "annual_income").values) == 2
    assert not memory.as_of().conflicts()
    memory.define("annual_income", cardinality="one")
    assert memory.get("Ana Roe", "annual_income").status == "contested"


FEES = """
name = "fees"

[predicates.fee]
subject = "name"
value = "money"

[predicates.fee.tables.down]
caption = ["tariff"]
subject = ["plan"]
value = ["[monthly] (fee|charge)"]
qualifiers.region = ["region"]

[predicates.fee.tables.across]
rows = ["[monthly] fee"]

[predicates.turnover]
subject = "org"
value = "money"
period = "year"

[predicates.turnover.tables.accounts]
rows = ["[total] turnover"]

[predicates.audit_notice]
subject = "agreement"
value = "duration"
rules.audits.phrases = ["(on|upon) {value} notice"]
rules.audits.sentence_has = ["audit"]
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Tariff\n\n| Plan | Region | Monthly charge (£) |\n| Kelp Plus | North | 12 |",
            [("Kelp Plus", "£12", {"region": "North"}, None)],
        ),
        ("Prices\n\n| Plan | Monthly charge (£) |\n| Kelp Plus | 12 |", []),
        (
            "| | Kelp Basic | Kelp Plus |\n| Monthly fee | £5 | £12 |\n| Deposit | £1 | £2 |",
            [("Kelp Basic", "£5", {}, None), ("Kelp Plus", "£12", {}, None)],
        ),
        (
            "Tarn Ltd\n\n(in thousands)\n\n| | 2024 | 2023 |\n| Turnover | £1,200 | £900 |",
            [
                ("Tarn Ltd", "£1,200 thousand", {}, "2024-01-01"),
                ("Tarn Ltd", "£900 thousand", {}, "2023-01-01"),
            ],
        ),
        ("Tarn Ltd\n\n(in thousands, except per share)\n\n| | 2024 |\n| Turnover | £1,200 |", []),
        (
            "Under this Agreement we audit on 10 days' notice. We leave on 5 days' notice.",
            [("Agreement in s", "10 days", {}, None)],
        ),
    ],
)
def test_a_pack_addresses_columns_rows_and_agreements(memory, text, expected):
    [item] = memory.extract(text, "s", packs=[StringIO(FEES)]).items
    own = [it for it in item.claims if it.predicate in ("fee", "turnover", "audit_notice")]
    assert [(it.subject, it.value, it.qualifiers, it.valid_from) for it in own] == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('caption = ["fees"]', "names no cell"),
        ('rows = ["fee"]\nsubject = ["plan"]', "leave out subject"),
        ('value = ["fee"]\nneeds = ["start"]', "needs start, which has no column"),
        ('value = ["fee"]\nlists = true', "known by its caption"),
        ('value = ["{value} fee"]', "plain words"),
        ('column = ["fee"]', "column is no field here"),
    ],
)
def test_a_mistake_in_a_table_rule_is_reported_with_its_line(table, message):
    head = 'name = "x"\n[predicates.fee]\nsubject = "org"\nvalue = "money"'
    pack = f"{head}\n[predicates.fee.tables.t]\n{table}"
    with pytest.raises(InputError, match=f"the pack:[56]: .*{message}"):
        claimledger.check_rules(StringIO(pack))


def test_a_dry_run_says_why_a_row_gave_nothing(memory):
    [item] = memory.extract("| Subsidiary | Jurisdiction |\n| Tarn Ltd | Atlantis |", "s").items
    assert "Atlantis is no known country or state" in [miss.reason for miss in item.misses]
