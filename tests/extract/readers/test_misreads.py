"""One file of each kind that was once misread, with all the claims that it should give."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "files" / "misreads"
BRAM_LEADS = ["Fenwick Marine Ltd, ceo: Bram Teller"]
IN_GHENT = ["Odile Varga, residence: Ghent"]
AT_PELL = ["Odile Varga, employer: Pell Foods Ltd"]
CLAIMS = {
    "chat_export.json": IN_GHENT,
    "chat_relative.txt": ["Odile Varga, residence: Ghent valid_from=2024-05-13"],
    "chat_speaker.txt": ["Bram Teller, employer: Orrin Glass Ltd", *IN_GHENT],
    "chat_stamp.txt": ["Odile Varga, place_of_birth: Ghent"],
    "chat_twelve_hour.txt": IN_GHENT,
    "csv_out.csv": ["Zoë Peña, city: Ghent"],
    "currency.txt": [
        "Fenwick Marine Ltd, revenue: CAD 4 million valid_from=2023-01-01 valid_to=2024-01-01"
    ],
    "end_of_time.csv": ["Odile Varga, residence: Ghent valid_from=2020-01-01"],
    "ending.txt": ["Bram Teller, employer: Orrin Glass Ltd modality=past"],
    "firm_name.txt": ["Orrin Glas GmbH & Co. KG, ceo: Tamsin Okoro"],
    "glued_name.txt": ["Bram Teller, residence: Porto"],
    "honorific.csv": ["MS Orrin, city: Leeds", "Orrin, city: Ghent"],
    "line_numbers.pdf": ["Odile Varga, date_of_birth: 1984-03"],
    "mail_attribution.eml": AT_PELL,
    "mail_language.eml": AT_PELL,
    "make_believe.txt": [],
    "no_longer.txt": ["Ana Roe, employer: Orrin Glass Ltd negated=True"],
    "pasted.txt": [],
    "pdf_typed_on.pdf": ["Odile Varga, employer: Orrin Glass Ltd"],
    "pdf_unseen.pdf": BRAM_LEADS,
    "placeholder.csv": [],
    "rate.txt": [],
    "scale.txt": [],
    "slip.txt": ["Ana Roe, residence: Ghent"],
    "source_spelling.csv": [
        "Orrin Glass Ltd, ceo: Bram Teller",
        "Orrin Glass Ltd, ceo: Tamsin Okoro",
    ],
    "struck.html": BRAM_LEADS,
    "struck.pdf": BRAM_LEADS,
    "struck.xlsx": BRAM_LEADS,
    "title_in_name.txt": ["Bram Teller, residence: Porto"],
    "turn_time.json": ["Ana Roe, residence: Porto valid_from=2021-03-01"],
    "unticked.docx": ["Ana Roe, citizenship: US negated=True"],
    "unticked.html": ["Odile Varga, employer: Fenwick Marine Ltd"],
    "watermark.pdf": ["Fenwick Marine Ltd, ceo: Tamsin Okoro"],
    "xlsx_currency.xlsx": [
        "Orrin Glass Ltd, credit_limit: £1200",
        "Orrin Glass Ltd, credit_limit: ¥1200",
    ],
    "xlsx_merged.xlsx": [
        "Orrin Glass Ltd, director: Bram Teller valid_from=2015-06-01 valid_to=2020-01-31",
        "Orrin Glass Ltd, director: Odile Varga valid_from=2016-02-01 valid_to=2020-01-31",
    ],
    "xlsx_month.xlsx": ["Odile Varga, date_of_birth: 1984-03"],
}
KEYED = ("csv_out", "honorific", "placeholder", "struck", "xlsx_month")


def line(claim):
    marks = ("negated", "modality", "valid_from", "valid_to")
    more = "".join(f" {key}={claim[key]}" for key in marks if key in claim)
    return f"{claim['subject']}, {claim['predicate']}: {claim['value']}{more}"


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_file_gives_what_it_asserts_besides_job_titles(memory, path):
    if path.suffix in (".csv", ".xlsx"):
        memory.import_table(path, key="name" if path.stem in KEYED else None)
    else:
        memory.ingest_path(path, speaker="Ana Roe")
    claims = [entry.body for entry in memory.as_of().log(kind="claim", limit=None)]
    asserted = (it for it in claims if it.get("modality") != "hedged")
    assert {line(it) for it in asserted if it["predicate"] != "job_title"} == set(CLAIMS[path.name])


def test_a_firms_initials_are_no_honorific(memory):
    memory.import_table(FOLDER / "honorific.csv", key="name")
    assert [claim.value for claim in memory.as_of().history("Orrin")] == ["Ghent"]
