"""What is written into a report, against what the ledger itself answers."""

import random
from pathlib import Path

import pytest

import claimledger
from claimledger import Entity, InputError, NotFoundError
from claimledger.report import bounds
from support.files import sample
from support.reports import K, answered, disputed, entity_named, eventful, page_at, shown, words
from support.sql import unguarded


@pytest.fixture
def story():
    with claimledger.open(":memory:", importing=True, actor="tester") as ledger:
        yield eventful(ledger)


def check_every_stop(ledger, report, valid_at):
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
    report = ledger.report("r.html", valid_at="2025-06-01")
    assert (len(report.stops), report.omissions) == (17, ())
    assert (report.position, report.root) == (ledger.position, ledger.verify().root)
    check_every_stop(ledger, report, "2025-06-01")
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
    for stop, position in list(enumerate(stops))[::3]:
        for day in ("2019-01-01", "2021-05-31", "2021-06-01", "2023-06-02", "2031-01-01"):
            topics, view = shown(page_at(stop, day)), memory.as_of(position, day)
            assert topics == {key: answered(view, *key) for key in topics}
    plane = page.css_first('[data-predicate="p"] .plane')
    cells = [title.partition(":") for title in words(plane.css(".band")[-1], "title")]
    assert len(cells) > 1
    for status, _, rest in cells:
        day = rest.partition(" from ")[2][:10] or "1900-01-01"
        assert memory.as_of(valid_at=day).get("K", "p").status == status


def test_a_linked_name_has_its_own_timeline_only_until_the_link(story):
    stops = story.report("r.html", K).stops
    link = stops.index(story.as_of("2025-05-12").position)
    assert shown(page_at(link - 1, "2025-05-11"))["Kelp Co", "ceo"][0] == "unknown"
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
    assert sorted((it.attributes["data-link"], it.text()) for it in page.css(".edge")) == [
        (f"{K}, ceo: Dana Royle", "ceo · upheld"),
        (f"{K}, ceo: Piet Smalberg", "ceo · overruled"),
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
    for part in ("case-7", "posted the card", "It matches", "Learned, back-dated"):
        assert part in read
    assert "Cork, from 2025-02-01 lease" in read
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
        patch.setattr(bounds, "WORK", 4000)
        report = memory.report("r.html", verify=False)
    page = page_at()
    assert (report.timelines, len(report.stops)) == (bounds.TIMELINES, 6)
    assert words(page, "#bounds") == ["This page is bounded. " + " ".join(report.omissions)]
    assert "leaves out 62 more, " in report.omissions[0]
    assert "passes over 65 other writes" in report.omissions[1]
    assert shown(page)["Old", "ceo"][1] == ["A", "B"]
    assert shown(page)["Long", "ceo"][1] == ["Chief 1969"]
    assert words(page, ".more") == [
        "Not shown: 58 further claims.",
        "Not shown: 62 further timelines.",
        "Not shown: 90 further links.",
    ]
    assert words(page, ".cell.earlier title")[-1].startswith("earlier: 40 earlier stretches")


@pytest.mark.parametrize("entity", [None, "B"])
def test_every_conflict_is_listed_and_counted_at_each_stop(ledger, entity, monkeypatch):
    monkeypatch.setattr(bounds, "TIMELINES", 4)
    disputed(ledger, 10)
    last = ledger.as_of().conflicts("Firm 9")[0]
    ledger.decide(last, "B", reason="Confirmed.")
    ledger.retract(ledger.as_of().get("Firm 8", "ceo").values[1].claims[0].id, reason="No.")
    report = ledger.report("r.html", entity, verify=False)
    assert ledger.position - 1 in report.stops
    for stop, position in enumerate(report.stops):
        page, view = page_at(stop), ledger.as_of(position)
        conflicts = {it.id: it.status for it in view.conflicts()}
        listed = [it.attributes for it in page.css(".conflict")]
        assert {it["data-conflict"]: it["class"].split()[-1] for it in listed} == conflicts
        assert len(listed) == len(conflicts)
        stats = view.stats()
        assert words(page, ".tally dd") == [str(stats.open_conflicts), str(stats.decided_conflicts)]
        if entity is None:
            assert words(page, ".figures dd")[:2] == [str(stats.sources), str(stats.claims)]


def test_the_totals_stay_true_beyond_each_bound_on_conflicts(memory, monkeypatch):
    monkeypatch.setattr(bounds, "TIMELINES", 4)
    monkeypatch.setattr(bounds, "CONFLICTS", 8)
    monkeypatch.setattr(bounds, "DETAILED", 5)
    monkeypatch.setattr(bounds, "SOURCES_A_SIDE", 1)
    report = disputed(memory, 14).report("r.html", verify=False)
    page = page_at()
    assert "list 8 conflicts, and leaves out as many as 6 more" in report.omissions[0]
    assert (len(page.css(".conflict")), len(page.css("details.conflict"))) == (8, 5)
    [count] = words(page, "#conflicts > .count:not(#matching)")
    assert count.startswith("14 conflicts: 14 contested, 0 decided.")
    assert "Not listed: 6. Only 5 unfold" in count
    assert set(words(page, ".rivals")) == {"A (5) B (2)"}
    assert "and 3 more." in words(page, ".side")[0]


def test_a_date_that_there_is_no_room_to_answer_for_says_so(memory, monkeypatch):
    monkeypatch.setattr(bounds, "ERAS", 1)
    memory.define("ceo", cardinality="one")
    chiefs = [{"value": f"Chief {it}", "valid_from": f"{it}-03-01"} for it in range(1900, 1970)]
    memory.claim_many([it | {"subject": "Long", "predicate": "ceo"} for it in chiefs], source="s")
    report = memory.report("r.html", valid_at="1905-06-01", verify=False)
    assert "does not answer for the earliest dates" in report.omissions[0]
    answers = [words(page_at(0, f"{it}-06-01"), ".values")[0] for it in (1905, 1906, 1950)]
    assert answers[0] == "●supported Chief 1905 s"
    assert answers[1].startswith("This page has no room for the answer at this date.")
    assert answers[2] == "●supported Chief 1950 s"


def test_a_ruling_is_shown_as_pending_then_approved_then_lapsed():
    with claimledger.open("a.db", actor="ana") as one, claimledger.open("a.db", actor="lev") as two:
        one.define("ceo", cardinality="one", four_eyes=True)
        for name in "AB":
            one.claim("K", "ceo", name, source=name)
        ruled = one.decide(one.as_of().conflicts()[0], "A", reason="Filed.").position
        approved = two.approve(ruled, reason="Checked.").position
        lapsed = one.claim("K", "ceo", "C", source="wire").position
        stops = one.report("r.html").stops
    pages = [page_at(stops.index(position)) for position in (ruled, approved, lapsed)]
    assert [words(page, ".line .badge") for page in pages] == [
        ["≠contested", "…pending"],
        ["✓decided"],
        ["≠contested", "!lapsed"],
    ]
    pending, standing, undone = (words(page, ".conflict")[0] for page in pages)
    assert "awaits a second actor’s approval" in pending
    assert "Approved" not in pending
    assert "Approved by lev" in standing
    assert "Checked." in standing
    assert "does not settle this conflict: it did not see K, ceo: C (wire" in undone
    assert "awaits approval on 1, and has lapsed on 0" in words(pages[0], "#summary")[0]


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


def test_a_report_without_doubts_says_that_it_did_not_look(memory, tmp_path):
    for days in "25":
        memory.ingest(f"A transfer abroad arrives within {days} working days of the order.", days)
    for doubts in (True, False):
        report = memory.report(tmp_path / "page.html", doubts=doubts)
        assert ("Two passages differ" in (tmp_path / "page.html").read_text()) is doubts
        assert any("did not look" in it for it in report.omissions) is not doubts
