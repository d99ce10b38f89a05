"""The report in a real browser: its two controls, its filter, paper and phones."""

import pypdfium2
import pytest

import claimledger
from claimledger import Entity
from support.reports import K, answered, disputed, eventful

SHOWN = """() => [...document.querySelectorAll(".topic")].filter((it) => it.checkVisibility())
  .map((topic) => {
    const all = (what) => [...topic.querySelectorAll(what)].filter((it) => it.checkVisibility());
    return [
      topic.dataset.subject,
      topic.dataset.predicate,
      all("header .badge").map((it) => it.lastChild.textContent).join(),
      all(".values .value").map((it) => it.innerText),
      all("[data-claim]").map((it) => [
        it.dataset.claim,
        it.querySelector(".badge:not([hidden])").lastChild.textContent,
      ]),
    ];
  })"""
# The labels and boxes of one kind that overprint another, or lie outside the window.
MISPLACED = """(selector) => {
  const boxes = [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility())
    .map((it) => [it.textContent, it.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  return [boxes.length, boxes.filter(([, box]) => box.left < 0 || box.right > innerWidth
    || boxes.some(([, other]) => other !== box && meet(box, other))).map(([text]) => text)];
}"""
NOW = "2040-01-01"
IS_WIDER = "document.documentElement.scrollWidth > innerWidth"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "story.html"
    with claimledger.open(":memory:", importing=True, actor="tester") as ledger:
        eventful(ledger).ingest(f"A note. {K} is based in Aberdeen. It makes rope.", "profile")
        yield ledger, ledger.report(path, valid_at=NOW), path


def position_of(page):
    return int(page.locator(".stop:visible").get_attribute("data-position"))


def check_answers(page, view, least=7):
    topics = page.evaluate(SHOWN)
    assert len(topics) >= least
    for subject, predicate, status, values, rows in topics:
        assert (status, values, set(map(tuple, rows))) == answered(view, subject, predicate)


def printed(page):
    document = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = " ".join(sheet.get_textpage().get_text_range() for sheet in document)
    document.close()
    return " ".join(text.split())


def test_the_keyboard_moves_the_page_through_what_the_ledger_answered(visit, story):
    ledger, report, path = story
    page = visit(path)
    assert position_of(page) == report.position
    page.get_by_role("slider", name="Known at").press("Home")
    for position in report.stops:
        said = page.get_by_role("slider").get_attribute("aria-valuetext")
        assert said.endswith(f"position {position}")
        check_answers(page, ledger.as_of(position, NOW))
        assert page.locator(".conflict:visible").count() == len(ledger.as_of(position).conflicts())
        page.keyboard.press("ArrowRight")


def test_the_buttons_and_the_plane_move_it_too(visit, story):
    _, report, path = story
    page = visit(path)
    page.get_by_role("button", name="Earlier").press("Enter")
    assert position_of(page) == report.stops[-2]
    page.locator(f'[data-subject="{K}"][data-predicate="ceo"] .cell.decided').first.click()
    assert page.locator(".conflict.decided:visible").count() == 1
    assert page.get_by_label("Valid at", exact=True).input_value() == "2025-04-07"


def test_a_claim_opens_its_quote_and_gives_the_focus_back(visit, story):
    page = visit(story[2])
    page.get_by_role("slider").focus()
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.innerText") == "Aberdeen":
            break
    page.keyboard.press("Enter")
    opened = page.get_by_role("dialog")
    assert opened.locator("mark").inner_text() == f"{K} is based in Aberdeen."
    assert opened.locator(".passage").inner_text().startswith("A note. Kelpworks")
    assert opened.locator("h3").inner_text() == "profile"
    page.keyboard.press("Escape")
    assert opened.is_hidden()
    assert page.evaluate("document.activeElement.innerText") == "Aberdeen"


def test_it_prints_the_stop_on_show_with_its_evidence_and_root(visit, story):
    ledger, report, path = story
    page = visit(path)
    latest = printed(page)
    assert "is based in Aberdeen" in latest
    assert "An old byline." in latest
    position = ledger.as_of("2025-05-06").position
    page.get_by_role("slider").fill(str(report.stops.index(position)))
    earlier = printed(page)
    assert "The filing is later." in earlier
    assert ledger.prove(entry=1, position=position).root in earlier.replace(" ", "")
    assert "Aberdeen" not in earlier
    assert "An old byline." not in earlier
    assert "Sheet 2 of " in earlier


def test_an_entitys_folded_conflicts_print_with_their_rulings(visit, memory, tmp_path):
    for predicate in "pqrs":
        memory.define(predicate, cardinality="one")
        for value in "AB":
            memory.claim("K", predicate, value, source=value)
    memory.decide(memory.as_of().conflicts()[0], "A", reason="The deed says so.")
    memory.report("r.html", "K", verify=False)
    page = visit(tmp_path / "r.html")
    assert page.locator(".reason:visible").count() == 0
    page.emulate_media(media="print")
    reasons = page.locator(".reason:visible").all_inner_texts()
    page.emulate_media(media="null")
    assert reasons == ["The deed says so."]


def test_it_reads_with_no_script_and_fits_a_phone(visit, story):
    page = visit(story[2], java_script_enabled=False, viewport={"width": 380, "height": 700})
    assert position_of(page) == story[1].position
    assert page.locator(".control input:visible, .filter:visible").count() == 0
    assert NOW in page.locator(".control").inner_text()
    check_answers(page, story[0].as_of(valid_at=NOW))
    assert not page.evaluate(IS_WIDER)
    page.get_by_role("link", name="Aberdeen").first.click()
    assert page.locator(":target mark").inner_text() == f"{K} is based in Aberdeen."


def test_markup_in_any_field_stays_text(visit, tmp_path):
    markup = "\"'></title></style></script><img src=x.png onerror=alert(1)>{{7*7}}&amp;"
    text = f"<script>alert(1)</script> \u202e\x1b{'W' * 200} {markup} <!-- <a href=x.html>"
    details = dict.fromkeys(["title", "speaker"], markup)
    with claimledger.open(":memory:", actor=markup) as ledger:
        ledger.define("p", cardinality="one")
        ledger.ingest(text, markup, **details)
        ledger.claim(markup, "p", markup, source=markup, quote=markup, qualifiers={"q": markup})
        gone = ledger.claim(markup, "p", "third", source="s").claims[0]
        ledger.claim(markup, "p", "W" * 190, source="s")
        ledger.decide(ledger.as_of().conflicts()[0], markup, reason=markup)
        ledger.retract(gone.id, reason=markup)
        for value in (markup, "Other"):
            ledger.claim(markup, "undefined", value, source=value)
            holder = Entity(f"{value} Bank")
            ledger.claim(markup, "owned_by", holder, source=value, qualifiers={"share": "60%"})
        receipt = ledger.within(markup).get(markup, "p", reference=markup).receipt
        ledger.record(markup, receipts=[receipt])
        ledger.report(tmp_path / "entity.html", markup)
        ledger.report(tmp_path / "receipt.html", receipt=receipt)
    for name in ("receipt.html", "entity.html"):
        page = visit(tmp_path / name)
        assert page.locator("img, a:not([href^='#']), [onerror]").count() == 0
        assert page.locator("script, style").count() == 2
        assert page.locator(".ruling .reason:visible").inner_text() == markup
        assert not page.evaluate(IS_WIDER)
    assert page.locator("h1").inner_text() == markup
    assert page.locator(".gap:visible").count() == 2
    page.locator(".side .cite:visible", has_text="onerror").click()
    passage = page.locator("dialog .passage")
    assert passage.locator("mark").inner_text() == markup
    assert passage.inner_text() == text.replace("\u202e\x1b", "⟨U+202E⟩⟨U+001B⟩")


def test_the_policy_would_stop_markup_that_got_through(visit, story, tmp_path):
    (tmp_path / "other.js").write_text("document.title = 'ran'")
    added = "<script>document.title = 'ran'</script><script src='other.js'></script></main>"
    path = tmp_path / "altered.html"
    path.write_text(story[2].read_text("utf-8").replace("</main>", added), "utf-8")
    assert visit(path).title() != "ran"
    assert sum("Content Security Policy" in each for each in visit.unwanted) == 2
    visit.unwanted.clear()


def test_any_date_can_be_asked_about_at_any_stop(visit, story):
    ledger, report, path = story
    page = visit(path)
    known, valid = page.get_by_role("slider"), page.get_by_label("Valid at", exact=True)
    for day in ("2014-12-31", "2015-07-01", "2025-02-14", "2025-03-01", "2025-05-21"):
        valid.fill(day)
        for stop in (1, 4, 9, len(report.stops) - 1):
            known.fill(str(stop))
            check_answers(page, ledger.as_of(report.stops[stop], day))
        assert valid.input_value() == day
    known.fill(str(report.stops.index(ledger.as_of("2025-05-04").position)))
    valid.fill("2025-02-14")
    header = page.locator(f'[data-subject="{K}"][data-predicate="ceo"] > header')
    assert " ".join(header.inner_text().split()).endswith(
        "Piet Smalberg registry valid at 2025-02-14 known at 2025-05-04"
    )
    marker = page.locator(f'[data-subject="{K}"][data-predicate="ceo"] .marker')
    places = [marker.get_attribute("x1")]
    for name, day in (("Next date", "2025-03-01"), ("Back to", NOW)):
        page.get_by_role("button", name=name).press("Enter")
        assert valid.input_value() == day
        places.append(marker.get_attribute("x1"))
    assert sorted(set(places), key=lambda it: float(it[:-1])) == places
    assert position_of(page) == ledger.as_of("2025-05-04").position


def test_a_date_is_the_ledgers_own_and_the_buttons_reach_a_time_within_it(visit, tmp_path):
    with claimledger.open(":memory:", zone="Asia/Tokyo") as ledger:
        ledger.define("gate", cardinality="one")
        starts = ["2025-03-01", "2025-03-01T09:00+09:00", "2025-03-01T23:30+09:00", "2025-03-03"]
        for gate, start in zip("ABCD", starts, strict=True):
            ledger.claim("Flight", "gate", gate, source="board", valid_from=start)
        ledger.report(tmp_path / "r.html")
        page = visit(tmp_path / "r.html", timezone_id="America/Denver")
        for day in ("2025-02-28", "2025-03-01", "2025-03-02"):
            page.get_by_label("Valid at", exact=True).fill(day)
            check_answers(page, ledger.as_of(valid_at=day), least=1)
    seen = []
    for _ in range(4):
        page.get_by_role("button", name="Previous date").press("Enter")
        seen.append(page.locator(".value:visible, .asked .valid-at").all_inner_texts())
    assert seen == [["C", "2025-03-01 14:30Z"], ["B", "2025-03-01 00:00Z"]] + [["A", starts[0]]] * 2


def test_a_whole_ledger_opens_with_a_summary_and_lists_every_conflict(visit, tmp_path):
    with claimledger.open(":memory:") as ledger:
        disputed(ledger, 50).decide(ledger.as_of().conflicts("Firm 47")[0], "B", reason="Filed.")
        report = ledger.report(tmp_path / "r.html", verify=False)
    page = visit(tmp_path / "r.html", viewport={"width": 1200, "height": 800})
    summary, conflicts = page.locator("#summary").bounding_box(), page.locator(".conflict:visible")
    assert summary["y"] + summary["height"] < 800
    assert page.locator(".figures dd:visible").all_inner_texts() == ["7", "400", "50", "49", "1"]
    assert page.locator(".tally dd:visible").all_inner_texts() == ["49", "1"]
    assert page.evaluate("document.documentElement.scrollHeight") < 10_000
    assert conflicts.count() == 50
    page.get_by_role("searchbox").fill("FIRM 48 wire")
    assert page.get_by_role("status").inner_text().startswith("Showing 1, filtered")
    conflicts.locator("summary").press("Enter")
    assert conflicts.locator(".side .count").all_inner_texts() == [
        "5 sources",
        "2 sources, 3 claims",
    ]
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Standing").select_option("decided")
    assert conflicts.locator(".what").all_inner_texts() == ["Firm 47 ceo"]
    page.get_by_role("slider").fill(str(len(report.stops) - 2))
    assert page.locator(".tally dd:visible").all_inner_texts() == ["50", "0"]
    assert conflicts.count() == 0
    page.get_by_label("Standing").select_option("")
    paper = printed(page).replace(" ", "")
    assert all(f"Firm{number}ceoA(5)≠B(2)" in paper for number in range(50))

    topic = page.locator('[data-subject="Firm 1"]')
    page.get_by_role("button", name="Unfold all").click()
    assert topic.locator(".row:visible .label b").all_inner_texts() == ["A"]
    fold = topic.locator(".agreeing:visible")
    assert fold.locator("summary").inner_text() == "5 claims agree"
    fold.get_by_role("link").first.click()
    assert page.get_by_role("dialog").locator("h3").inner_text().startswith("agency")


def test_the_graph_the_plane_and_the_bar_fit_every_width(visit, tmp_path):
    long = "ultimate_beneficial_owner_of_record_for_regulatory_purposes"
    with claimledger.open(":memory:", importing=True) as ledger:
        eventful(ledger).define(long, cardinality="one")
        for name in ("Wendeline Wolmarans-Wawrzyniak Holdings Worldwide", "Mo"):
            ledger.claim(K, long, Entity(name), source="filing")
            ledger.claim(name, long, Entity("Norvane"), source="filing")
        ledger.report(tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    plane = page.locator(f'[data-subject="{K}"][data-predicate="ceo"] .plane')
    for width in (1280, 1060, 840, 490, 390, 360):
        page.set_viewport_size({"width": width, "height": 640})
        assert not page.evaluate(IS_WIDER)
        for selector in (".edge > span, .node", ".axis text", ".plane .label text"):
            count, misplaced = page.evaluate(MISPLACED, selector)
            assert count >= 3, (width, selector)
            assert misplaced == []
        assert page.locator(".control").bounding_box()["height"] < 640 * (
            0.12 if width < 400 else 0.15
        )
    assert "2025-05-03" in plane.locator(".label text:visible").first.text_content()
    assert plane.locator(".axis text:visible").all_text_contents() == ["2025-05-20", "2016"]
    page.get_by_role("link", name="Graph").click()
    root = page.locator(".node.root:visible").first.bounding_box()
    assert page.locator(".control").bounding_box()["height"] < root["y"] < 320


def test_a_receipts_page_has_the_answer_and_the_changes_and_stays_true(visit, tmp_path):
    with claimledger.open(":memory:", actor="agent") as ledger:
        ledger.ingest("Norvane Holdings owns 80% of Tain Ltd.", "filing", time="2025-01-20")
        ledger.ingest("Ana Roe owns 75% of Norvane Holdings.", "register", time="2025-01-20")
        view = ledger.as_of(valid_at="2025-02-14", receipts=True)
        inferred = view.get("Tain Ltd", "beneficial_owner", infer=True).receipt
        with pytest.raises(claimledger.RefusedError) as refusal:
            view.require("Norvane Holdings", "owned_by", min_trust=90)
        [claim] = ledger.as_of().history("Norvane Holdings")
        ledger.correct(claim.id, valid_from="2025-03-01", seen_at=None, reason="The deed is later.")
        ledger.report(tmp_path / "inferred.html", receipt=inferred)
        ledger.erase(entity="Ana Roe", reason="asked")
        ledger.report(tmp_path / "refused.html", receipt=refusal.value.receipt)
    page = visit(tmp_path / "inferred.html", viewport={"width": 360, "height": 640})
    assert page.locator("#outcome b").inner_text() == "Ana Roe"
    got = " ".join(page.locator("#returned").inner_text().split())
    for part in ("share 60%", "Derived", "Step 1 Tain Ltd, owned_by", "Ana Roe owns 75% of"):
        assert part in got
    assert "has been undermined" in page.locator("#impact").inner_text()
    change = " ".join(page.locator(".change", has_text="Corrected").inner_text().split())
    for part in ("by agent", "seen 2025-01-20", "from 2025-03-01", "The deed is later."):
        assert part in change
    assert not page.evaluate(IS_WIDER)
    page = visit(tmp_path / "refused.html")
    assert page.locator("#outcome .badge").text_content().endswith("refused")
    assert page.locator("#outcome b").inner_text() == refusal.value.cause.replace("_", " ")
    assert "It cited 1 claim, of which 1 has been erased." in page.locator("#loss").inner_text()
