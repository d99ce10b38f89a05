"""Uploading documents, and reading them with their claims marked."""

import html
import re
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from claimledger.server.console.pages.marks import blocks_of
from claimledger.server.console.prose import flowed

TEXT = re.compile('<p class="text".*?</p>', re.DOTALL)
MOVE = b"Imara Doyle moved to Bristol on 15 March 2025."


def upload(user, page, files, **typed):
    return user.send(page, "upload", files=[("files", it) for it in files.items()], **typed)


def marked(page):
    found = re.findall(r'<mark class="[^"]*" data-claims="([^"]*)">([^<]*)', page.reply.text)
    return [(html.unescape(words), len(entries.split())) for entries, words in found]


def test_each_file_of_an_upload_is_reported_and_a_bad_one_stops_no_other(desk):
    files = {
        "broken.pdf": b"%PDF-1.7 and no more",
        "café.txt": "Date: 2 April 2025\n\nZoë Roe lives in Lyon, près du Rhône.".encode("cp1252"),
        "firms.csv": b"subject,predicate,value\nK,staff,12\n,staff,3\n",
        "call.txt": MOVE,
    }
    page = desk.mia.get("/documents")
    for _ in "12":
        words = upload(desk.mia, page, files).words
        assert re.search(r"refused\s*broken.pdf", words)
        assert re.search(r"logged\s*café.txt.*note", words)
        assert re.search(r"partly logged\s*firms.csv.* 1 new claim", words)
        assert re.search(r"logged\s*call.txt 1 claim", words)
    assert "held already" in upload(desk.mia, desk.mia.get("/documents"), {"call.txt": MOVE}).words
    sources = desk.ledger.as_of().sources()
    assert [(it.name, it.actor) for it in sources] == [(it, "mia") for it in list(files)[1:]]
    assert desk.mia.send(page, "upload").status == 422


def test_only_who_may_retract_may_upload_a_correction(desk):
    desk.ledger.ingest_bytes(MOVE, "call.txt")
    mended = {"call.txt": MOVE.replace(b"Bristol", b"Bath")}
    for user, home in [(desk.user("bot", "writer"), "Bristol"), (desk.mia, "Bath")]:
        upload(user, user.get("/documents"), mended, replaces="on")
        assert [it.value for it in desk.ledger.get("Imara Doyle", "residence").values] == [home]


def test_a_table_is_read_by_its_column_of_subjects(desk):
    table = {"firms.csv": b"Firm;Staff\nKelpworks;12\n"}
    refused = upload(desk.mia, desk.mia.get("/documents"), table)
    assert ("under Options" in refused.words, "--" in refused.words) == (True, False)
    page = upload(desk.mia, refused, table, column="Firm", time="2025-06-30", about="Tarn")
    assert "About (Tarn) was not used" in page.words
    [claim] = desk.ledger.as_of().history("Kelpworks")
    assert (claim.predicate, claim.value) == ("staff", "12")
    mended = {"firms.csv": b"Firm;Staff\nKelpworks;13\n"}
    page = upload(desk.mia, page, mended, column="Firm", time="2025-06-30", replaces="on")
    assert "1 new claim; 1 earlier claim retracted" in page.words


def test_overlapping_quotes_are_marked_by_code_point(desk):
    write = desk.ledger.ingest("🐈𝔸 one 🐕 two <b>three</b> four", "odd")
    for value, quote in [("one", "one 🐕 two"), ("two", "two <b>three")]:
        desk.ledger.claim("K", "says", value, source="odd", quote=quote)
    page = desk.mia.get("/document", id=write.source_id)
    assert marked(page) == [("one 🐕 ", 1), ("two", 2), (" <b>three", 1)]


def test_a_long_document_is_read_in_parts_and_no_receipt_copies_it_all(desk):
    text = "".join(f"w{number}{' ' if number % 9 else chr(10)}" for number in range(7000))
    write = desk.ledger.ingest(text, "long")
    desk.ledger.claim("K", "says", "w6500", source="long", quote="w6500")
    position, seen = desk.ledger.position, []
    page = desk.mia.get(desk.mia.get("/documents").link("/document"))
    while True:
        seen += re.findall(r"w\d+", " ".join(TEXT.findall(page.reply.text)))
        if "Later ›" not in page.words:
            break
        page = desk.mia.get(page.keyed("]"))
    assert seen == text.split()
    start = text.index("w6500")
    focused = desk.mia.get("/document", id=write.source_id, start=start, end=start + 5)
    assert marked(focused) == [("w6500", 1)]
    logged = [
        desk.ledger.replay(it.id) for it in desk.ledger.as_of().receipts() if it.id > position
    ]
    assert max(len(str(it.result)) for it in logged) < len(text) / 2
    assert all(it.matches for it in logged)


def test_versions_are_compared_by_the_word_within_their_own_scope(desk):
    for scope, sums in {"ana": ("25,000", "20,000"), "bo": ("1", "2")}.items():
        for month, amount in enumerate(sums, 1):
            text = f"A personal loan may not exceed £{amount} in all."
            write = desk.ledger.within(scope).ingest(text, "policy", time=f"2025-0{month}-01")
            if scope == "ana":
                latest = write.source_id
    page = desk.mia.get(desk.mia.get("/document", id=latest).link("/compare"))
    assert re.findall(r"<(del|ins)>(.*?)<", page.reply.text) == [
        ("del", "25,000"),
        ("ins", "20,000"),
    ]


def test_versions_of_one_time_have_different_labels(desk):
    writes = [desk.ledger.ingest(text, "terms", time="2025-01-01") for text in ("One.", "Two.")]
    words = desk.mia.get("/document", id=writes[0].source_id).words
    assert len(set(re.findall(r"2025-01-01, entry \d+", words))) == 2


@given(st.text("ab🐈\n", max_size=30), st.lists(st.tuples(*[st.integers(0, 35)] * 2), max_size=5))
def test_each_character_is_marked_with_just_the_claims_that_quote_it(text, spans):
    cited = (SimpleNamespace(start=start, end=end) for start, end in spans)
    claims = [SimpleNamespace(citation=it, entry=entry) for entry, it in enumerate(cited)]
    runs = [run for block in blocks_of(text, 3, claims, (0, 0)) for run in block.runs]
    shown = [(it, {claim.entry for claim in run.claims}) for run in runs for it in run.text]
    wanted = [
        (it, {entry for entry, (start, end) in enumerate(spans) if start <= at < end})
        for at, it in enumerate(text, 3)
    ]
    assert [it for it in shown if it[0] != "\n"] == [it for it in wanted if it[0] != "\n"]


def test_wrapped_prose_flows_but_forms_and_rows_keep_their_lines():
    prose = "This report was made at the request of the bank, from the\nelectoral roll."
    assert flowed(prose) == prose.replace("\n", " ")
    for kept in (
        "Reason: she has moved to a new house by the sea\nResidence: Leeds",
        "subject: K | predicate: staff | source: crm | value: many\nsubject one",
        "Dear Imara,\nthank you.",
    ):
        assert flowed(kept) == kept
