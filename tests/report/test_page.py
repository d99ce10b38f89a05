"""What is written into a report, against what the ledger itself answers."""

import random
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import claimledger
from claimledger import Entity, InputError, NotFoundError
from claimledger.report import bounds
from support.files import sample
from support.reports import K, answered, entity_named, eventful
from support.sql import unguarded


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def story():
    with claimledger.open(":memory:", importing=True, actor="tester") as ledger:
        yield eventful(ledger)


def page_at(stop=None):
    """As the control would leave it, or else as it opens."""
    page = LexborHTMLParser(Path("r.html").read_text("utf-8"))
    for piece in reversed(page.css("[data-at]")):
        has = piece.attributes
        if "hidden" in has if stop is None else str(stop) not in has["data-at"].split():
            piece.decompose()
    return page


def words(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def shown(page):
    return {
        (topic.attributes["data-subject"], topic.attributes["data-predicate"]): (
            topic.css_first("header").attributes["data-status"],
            words(topic, ".values .cite"),
            {
                (it.attributes["data-claim"], it.attributes["data-state"])
                for it in topic.css(".row")
            },
        )
        for topic in page.css(".topic")
    }


def check_every_stop(ledger, report, valid_at=None):
    for stop, position in enumerate(report.stops):
        page, view = page_at(stop), ledger.as_of(position, valid_at)
        topics = shown(page)
        assert topics == {key: answered(view, *key) for key in topics}
        listed = {it.attributes["data-conflict"] for it in page.css(".conflict")}
        assert listed == {conflict.id for conflict in ledger.as_of(position).conflicts()}
        assert ledger.prove(entry=1, position=position).root in words(page, "footer p")[0]
        targets = {f"#{it.id}" for it in page.css(".exhibit")}
        assert {it.attributes["href"] for it in page.css(".cite")} <= targets


def test_each_stop_shows_what_the_ledger_answers_there(open_ledger):
    ledger = eventful(open_ledger(importing=True))
    report = ledger.report("r.html")
    assert (len(report.stops), report.omissions) == (17, ())
    assert (report.position, report.root) == (ledger.position, ledger.verify().root)
    check_every_stop(ledger, report)
    seen = {it[0] for stop in range(17) for it in shown(page_at(stop)).values()}
    assert seen == {"supported", "contested", "decided", "refuted", "unknown", "ambiguous"}


@pytest.mark.parametrize("seed", range(3))
def test_no_answer_changes_between_stops_and_the_plane_has_each(memory, seed):
    chance, ends = random.Random(seed), []
    memory.define("p", cardinality="one")
    for _ in range(14):
        dates = {
            chance.choice(["valid_from", "seen_at", "valid_to"]): f"202{chance.randrange(5)}-06-01"
        }
        given = {"source": chance.choice("st"), "trust": chance.choice([40, 60]), **dates}
        write = memory.claim("K", chance.choice("ppq"), chance.choice("AB"), **given)
        ends.append(memory.position)
        if chance.random() < 0.2:
            ends.append(memory.retract(write.claims[0].id, reason="wrong").position)
    stops = memory.report("r.html", valid_at="2022-09-01", verify=False).stops
    for position in ends:
        page = page_at(max(n for n, stop in enumerate(stops) if stop <= position))
        view = memory.as_of(position, "2022-09-01")
        assert shown(page) == {key: answered(view, *key) for key in shown(page)}
    plane = page.css_first('[data-predicate="p"] .plane')
    cells = [title.partition(":") for title in words(plane.css(".band")[-1], "title")]
    assert len(cells) > 1
    for status, _, rest in cells:
        day = rest.partition(" from ")[2][:10] or "1900-01-01"
        assert memory.as_of(valid_at=day).get("K", "p").status == status


def test_a_linked_name_has_its_own_timeline_only_until_the_link(story):
    stops = story.report("r.html", K).stops
    link = stops.index(story.as_of("2025-05-12").position)
    assert shown(page_at(link - 1))["Kelp Co", "ceo"][0] == "unknown"
    assert len(shown(page_at(link - 1))[K, "ceo"][2]) + 1 == len(shown(page_at(link))[K, "ceo"][2])
    assert ("Kelp Co", "ceo") not in shown(page_at(link))
    assert words(page_at(link), ".events") == [f"Judged that {K} is Kelp Co."]


def test_an_entitys_page_has_what_is_said_of_it_and_nothing_else(story):
    story.report("r.html", "Dana Royle")
    assert set(shown(page_at())) == {(K, "ceo")}
    story.report("r.html", "kelpworks limited")
    assert set(shown(page_at())) == {(K, "ceo"), (K, "iban"), ("Ana Roe (id 1)", "employer")}
    story.report("r.html", Entity("Ana Roe", "2"))
    subjects = {entity_named(subject) for subject, of in shown(page_at()) if of == "employer"}
    assert subjects == {Entity("Ana Roe", "2"), Entity("Ana Roe")}
    with pytest.raises(NotFoundError, match="no claim names 'Nobody'"):
        story.report("other.html", "Nobody")
    assert not Path("other.html").exists()


def test_a_conflict_has_its_sides_and_its_ruling_and_is_marked_in_the_plane(story):
    story.report("r.html", K, known_at="2025-05-06")
    page = page_at()
    assert words(page, ".side h4") == ["Dana Royle ✓preferred", "Piet Smalberg"]
    assert words(page, ".conflict .reason") == ["The filing is later."]
    assert words(page, ".cell.contested title") == [
        "contested: Dana Royle ≠ Piet Smalberg from 2025-04-07"
    ]
    assert [it.attributes["aria-label"] for it in page.css(".edge")] == [
        f"{K}, ceo: Dana Royle, upheld",
        f"{K}, ceo: Piet Smalberg, overruled",
    ]
    written = Path("r.html").read_text("utf-8")
    assert not [later for later in ("a draft", "old byline", "Kelp Co") if later in written]
    story.report("r.html", K, known_at="2025-05-09")
    assert "The filing was a draft." in words(page_at(), ".conflict .ruling")[0]


def test_a_procedures_page_has_the_version_that_was_read(memory):
    memory.set_procedure("triage", "Be brief.")
    receipt = memory.procedure("triage").receipt
    memory.set_procedure("triage", "Be kind.")
    memory.report("r.html", receipt=receipt)
    assert words(page_at(), "#returned blockquote") == ["Be brief."]


def test_a_receipts_page_opens_at_its_read_and_says_what_came_after(memory):
    memory.ingest("Ana Roe lives in Leeds.", "call", time="2025-01-10")
    answer = memory.get("Ana Roe", "residence", reference="case-7")
    evidence = memory.search("Leeds")
    nothing = memory.get("Lev Marsh", "residence")
    memory.record("posted the card", receipts=[answer.receipt])
    memory.ingest("Ana Roe moved to Cork on 1 February 2025. Lev Marsh lives in Riga.", "lease")
    report = memory.report("r.html", receipt=answer.receipt)
    assert (report.matches, report.stops) == (True, (answer.position, memory.position))
    assert shown(page_at())["Ana Roe", "residence"][1] == ["Leeds"]
    assert shown(page_at(1))["Ana Roe", "residence"][1] == ["Cork"]
    [read] = words(page_at(), "#receipt")
    for part in ("case-7", "posted the card", "It matches", "Learned, back-dated", "Cork (lease)"):
        assert part in read
    memory.report("r.html", receipt=evidence.receipt)
    assert "Ana Roe lives in Leeds." in words(page_at(), "#returned blockquote")
    memory.report("r.html", receipt=nothing.receipt)
    assert [shown(page_at(n))["Lev Marsh", "residence"][1] for n in (0, 1)] == [[], ["Riga"]]
    with pytest.raises(InputError, match="give it alone"):
        memory.report("r.html", "Ana Roe", receipt=answer.receipt)


def test_what_was_erased_is_at_no_stop_and_the_page_says_so(memory):
    memory.ingest("Ana Roe lives in Leeds.", "call")
    memory.ingest("Ana Roe lives in Cork.", "lease")
    receipt = memory.get("Ana Roe", "residence").receipt
    memory.erase(source="call", reason="asked")
    for about in ({}, {"receipt": receipt}):
        assert memory.report("r.html", **about).erased
        assert "Leeds" not in Path("r.html").read_text("utf-8")
        assert "has been erased" in words(page_at(), ".notice")[0]


def test_a_large_ledger_is_bounded_and_says_so(memory):
    memory.define("ceo", cardinality="one")
    many = [{"subject": f"Firm {n}", "predicate": "owner", "value": "Hub"} for n in range(100)]
    rivals = [{"subject": "Old", "predicate": "ceo", "value": name} for name in "AB"]
    memory.claim_many([*rivals, *many], source="s")
    for year in range(1900, 1970):
        memory.claim("Long", "ceo", f"Chief {year}", source="s", valid_from=f"{year}-03-01")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bounds, "WORK", 3900)
        report = memory.report("r.html", verify=False)
    page = page_at()
    assert (report.timelines, len(report.stops)) == (bounds.TIMELINES, 6)
    assert words(page, "#bounds") == ["This page is bounded. " + " ".join(report.omissions)]
    assert "leaves out 62 more. " in report.omissions[0]
    assert "passes over 65 other writes" in report.omissions[1]
    assert shown(page)["Old", "ceo"][1] == ["A", "B"]
    assert shown(page)["Long", "ceo"][1] == ["Chief 1969"]
    assert words(page, ".more") == ["Not shown: 58 further claims.", "Not shown: 21 further links."]
    assert words(page, ".cell.earlier title")[-1].startswith("earlier: 40 earlier stretches")


def test_conflicts_that_there_is_no_room_for_are_counted(memory):
    memory.define("ceo", cardinality="one")
    firms = [{"subject": f"Firm {n}", "predicate": "ceo"} for n in range(45)]
    memory.claim_many([it | {"value": name} for it in firms for name in "AB"], source="s")
    for entity in (None, "A"):
        [omission] = memory.report("r.html", entity, verify=False).omissions[:1]
        assert "leaves out 5 more, 5 of them in conflict" in omission


def test_a_cell_is_shown_in_its_own_row_and_a_quote_in_its_page(memory):
    Path("t.csv").write_text("name,rating\nOther,C\nTain,AA\nAnother,B\n")
    memory.import_table("t.csv", key="name")
    memory.report("r.html", "Tain")
    assert (words(page_at(), ".passage"), words(page_at(), "mark")) == (
        ["name: Tain | rating: AA"],
        ["AA"],
    )
    memory.ingest_bytes(sample("review.pdf"), "review.pdf")
    memory.report("r.html", "Imara Doyle")
    assert words(page_at(), ".exhibit dd")[-1].startswith("page 2, characters")


def test_the_verification_result_is_on_the_page(db, ledger):
    ledger.ingest("Ana Roe lives in Leeds.", "call")
    public = claimledger.keygen("audit.key", "bank")
    ledger.report("r.html", checkpoint=ledger.checkpoint("audit.key"), key=public)
    assert f"vouches for the first {ledger.position} entries" in words(page_at(), "#integrity")[0]
    with unguarded(db) as sql:
        sql("UPDATE claimledger_entries SET body = replace(body, 'Leeds', 'Leith')")
    assert ledger.report("r.html", verify=False).verified is None
    assert words(page_at(), ".finding") == ["?Not verified"]
    report = ledger.report("r.html")
    assert report.verified is False
    assert f"Verification failed {report.fault}" in words(page_at(), "#integrity")[0]


def test_an_empty_ledger_has_a_page_and_only_a_report_is_ever_replaced():
    Path("notes.html").write_text("<!doctype html>mine")
    with claimledger.open("a.db") as ledger:
        assert [ledger.report("r.html").stops for _ in range(2)] == [(0,), (0,)]
        for name in ("notes.html", "a.db", "."):
            with pytest.raises(InputError, match="File exists"):
                ledger.report(name)
        with pytest.raises(InputError, match="name a file that can be made"):
            ledger.report("nowhere/r.html")
    assert Path("notes.html").read_text() == "<!doctype html>mine"
    assert "There is no claim to show." in words(page_at(), ".empty")
