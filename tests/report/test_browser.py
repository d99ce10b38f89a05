"""The report in a real browser: headless Chromium, found on PATH."""

import os
import shutil

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

import claimledger
from support.reports import K, answered, eventful

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SHOWN = """() => [...document.querySelectorAll(".topic")].filter((it) => it.checkVisibility())
  .map((topic) => {
    const all = (what) => [...topic.querySelectorAll(what)].filter((it) => it.checkVisibility());
    return [
      topic.dataset.subject,
      topic.dataset.predicate,
      all("header .badge").map((it) => it.lastChild.textContent).join(),
      all(".values .cite").map((it) => it.innerText),
      all(".row").map((it) => [it.dataset.claim, it.querySelector(".badge").lastChild.textContent]),
    ];
  })"""
IS_WIDER = "document.documentElement.scrollWidth > innerWidth"


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    if not (path := next(filter(None, found), None)):
        give_up = pytest.fail if os.environ.get("CLAIMLEDGER_REQUIRE_BROWSER") else pytest.skip
        give_up("no Chromium on PATH: install it to test the report in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file offline. The test fails if the page asks for anything else, or complains."""
    pages, unwanted = [], []

    def open_file(path, **settings):
        page = browser.new_page(offline=True, **settings)
        page.on("request", lambda it: it.url == path.as_uri() or unwanted.append(it.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda it: unwanted.append(str(it)))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    open_file.unwanted = unwanted
    yield open_file
    for page in pages:
        page.close()
    assert unwanted == []


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "story.html"
    with claimledger.open(":memory:", importing=True, actor="tester") as ledger:
        eventful(ledger).ingest(f"A note. {K} is based in Aberdeen. It makes rope.", "profile")
        yield ledger, ledger.report(path), path


def position_of(page):
    return int(page.locator(".stop:visible").get_attribute("data-position"))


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
        assert f"position {position}," in page.get_by_role("slider").get_attribute("aria-valuetext")
        view, topics = ledger.as_of(position), page.evaluate(SHOWN)
        assert len(topics) >= 7
        for subject, predicate, status, values, rows in topics:
            assert (status, values, set(map(tuple, rows))) == answered(view, subject, predicate)
        assert page.locator(".conflict:visible").count() == len(view.conflicts())
        page.keyboard.press("ArrowRight")


def test_the_buttons_and_the_plane_move_it_too(visit, story):
    _, report, path = story
    page = visit(path)
    page.get_by_role("button", name="Earlier").press("Enter")
    assert position_of(page) == report.stops[-2]
    page.locator(f'[data-subject="{K}"][data-predicate="ceo"] .cell.decided').first.click()
    assert page.locator(".conflict.decided:visible").count() == 1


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


def test_it_reads_with_no_script_and_fits_a_phone(visit, story):
    page = visit(story[2], java_script_enabled=False, viewport={"width": 380, "height": 700})
    assert position_of(page) == story[1].position
    assert page.get_by_role("slider").is_hidden()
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
        receipt = ledger.get(markup, "p", reference=markup).receipt
        ledger.record(markup, receipts=[receipt])
        ledger.report(tmp_path / "entity.html", markup)
        ledger.report(tmp_path / "receipt.html", receipt=receipt)
    for name in ("receipt.html", "entity.html"):
        page = visit(tmp_path / name)
        assert page.locator("img, a:not([href^='#']), [onerror]").count() == 0
        assert page.locator("script, style").count() == 2
        assert page.locator(".reason:visible").inner_text() == markup
        assert not page.evaluate(IS_WIDER)
    assert page.locator("h1").inner_text() == markup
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
