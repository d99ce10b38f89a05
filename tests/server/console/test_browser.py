"""A reviewer's day in Chromium, on `demo --serve`.

With CLAIMLEDGER_SCREENSHOTS set to a folder, it saves each step there, at both widths.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import claimledger
from support.browsers import chromium
from support.servers import serve_command

DESKTOP, PHONE = {"width": 1180, "height": 800}, {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "story"
    unused = folder.with_name("unused.db")
    with serve_command(str(unused), "--serve", "--keep", folder, name="demo") as served:
        served.folder = folder
        served.tokens = dict(re.findall(r"(\w+) +(clt_\S+)", served.printed()))
        yield served
    assert not unused.exists()


@pytest.fixture(scope="module")
def browser(demo):  # which forks, and so comes first
    with chromium() as launched:
        yield launched


@pytest.fixture
def sign_in(demo, browser):
    """Gives a reviewer's tab. The test fails if it complains, or asks another site for anything."""
    unwanted, tabs = [], []

    def note(message):
        # A refused form is a page too, though Chromium logs its status.
        if message.type in ("error", "warning") and "status of 4" not in message.text:
            unwanted.append(message.text)

    def tab_of(name, path="/", **settings):
        tabs.append(tab := browser.new_page(viewport=DESKTOP, **settings))
        tab.on("console", note)
        tab.on("pageerror", unwanted.append)
        tab.on("request", lambda it: it.url.startswith(demo.url) or unwanted.append(it.url))
        tab.goto(demo.url + path)
        tab.get_by_label("Token").fill(demo.tokens[name])
        press(tab, "Enter")
        return tab

    yield tab_of
    for tab in tabs:
        tab.context.close()
    assert unwanted == []


def press(tab, *keys):
    """Press keys, of which the last leads to another page."""
    with tab.expect_navigation():
        for key in keys:
            tab.keyboard.press(key)


def answer(tab, key, words):
    tab.keyboard.press(key)
    tab.keyboard.insert_text(words)
    press(tab, "Enter")


def follow(tab, selector):
    with tab.expect_navigation():
        tab.locator(selector).first.click()


def see(tab, step, *texts):
    """Check that the page says these things, and fits a phone."""
    words = " ".join(tab.inner_text("main").split())
    assert [it for it in texts if it not in words] == [], words
    for name, size in {"phone": PHONE, "desktop": DESKTOP}.items():
        tab.set_viewport_size(size)
        assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"], step
        if folder := os.environ.get("CLAIMLEDGER_SCREENSHOTS"):
            tab.screenshot(path=Path(folder, f"{step}-{name}.png"), full_page=name == "phone")


def test_a_reviewers_day(demo, sign_in, tmp_path):
    mia, omar = sign_in("mia"), sign_in("omar")
    see(mia, "queue", "Kelpworks Ltd ceo", "Imara Doyle date_of_birth")
    expect(mia.get_by_label("Keys", exact=True)).to_be_visible()
    assert mia.evaluate("document.cookie") == ""

    # Both open the first conflict. She rules first, by keyboard, and is led on to the next.
    press(mia, "j", "j", "k", "Enter")
    press(omar, "j", "Enter")
    expect(mia.locator(".side mark")).to_contain_text(["Piet Smalberg, chief", "appointed Dana"])
    mia.get_by_label("Reason").fill("The appointment")
    mia.keyboard.press("Escape")
    answer(mia, "n", "Asked the registry")
    expect(mia.get_by_label("Reason")).to_have_value("The appointment")
    mia.get_by_label("Reason").clear()
    mia.keyboard.press("Escape")
    see(mia, "conflict", "Your note is logged", "Asked the registry", "Kelpworks names new chief")
    mia.keyboard.press("2")
    expect(mia.get_by_role("button", name="Rule for Dana Royle")).to_be_visible()
    mia.keyboard.press("Escape")
    answer(mia, "2", "The appointment is the later word")
    see(mia, "next", "Ruled for Kelpworks Ltd, ceo: Dana Royle", "date_of_birth")
    answer(omar, "1", "The press is more recent")
    see(omar, "changed", "This has changed", "by mia", "The press is more recent")
    answer(omar, "1", "She is right")
    see(omar, "approved", "Approved the ruling")

    # The credit report has swapped the day and the month.
    follow(mia, ".side:has-text('1984-02-03') >> text=Correct")
    mia.get_by_label("Value").fill("1984-03-02")
    mia.get_by_label("Reason").first.fill("Its day and month are swapped")
    see(mia, "correction", "Imara Doyle was born on 3 February 1984")
    press(mia, "Enter")
    press(mia, "u")
    see(mia, "corrected", "You have changed this")
    press(mia, "g", "q")
    see(mia, "empty", "Nothing of this kind is open")

    for tab, key, step, news in [
        ("3", "x", "discrepancy", "Dismissed the discrepancy"),
        ("4", "x", "unread", "Dismissed the unread passage"),
        ("5", "1", "duplicate", "are now one entity"),
    ]:
        press(mia, tab)
        press(mia, "j", "Enter")
        see(mia, step)
        answer(mia, key, "Checked")
        expect(mia.get_by_role("status")).to_contain_text(news)

    # Where did the bank think, in April, that she had lived in February?
    press(mia, "g", "s")
    mia.get_by_role("searchbox").fill("Imara Doyle")
    press(mia, "Enter")
    see(mia, "search", "Account application")
    press(mia, "j", "Enter")
    home = mia.locator("[data-predicate=residence] .values:visible")
    expect(home).to_contain_text("Bristol")
    mia.get_by_label("Valid at").fill("2025-02-20")
    mia.keyboard.press("Escape")
    answer(mia, "t", "2025-04-30")
    expect(home).to_contain_text("Leeds")
    see(mia, "entity", "as it was known at 2025-04-30")
    follow(mia, "[data-predicate=residence] .values:visible a")
    follow(mia, "figcaption a")
    expect(mia.locator("mark.focus").first).to_be_in_viewport()
    follow(mia, "text=Back to now")

    press(mia, "g", "d")
    letter = "Imara Doyle moved to Cardiff on 1 August 2025. <script>alert(1)</script> " + "x" * 300
    files = {"letter.txt": letter.encode(), "scan.pdf": b"%PDF-1.7"}
    given = [{"name": it, "mimeType": "text/plain", "buffer": files[it]} for it in files]
    mia.locator("[type=file]").set_input_files(given)
    follow(mia, "button:text('Upload')")
    see(mia, "upload", "letter.txt 1 claim", "refused scan.pdf")
    press(mia, "j", "Enter")
    mia.keyboard.press("j")
    expect(mia.locator("mark.lit")).to_have_text("Imara Doyle moved to Cardiff on 1 August 2025.")
    see(mia, "document", "<script>alert(1)</script>")
    press(mia, "g", "d")
    follow(mia, "text=Lending policy")
    follow(mia, "text=Compare versions")
    expect(mia.locator("ins")).to_contain_text(["20,000", "twelve"])
    see(mia, "versions")

    mia.goto(demo.url + "/entity?name=Kelpworks+Ltd")
    ceo = mia.locator("[data-predicate=ceo] .values:visible")
    expect(ceo).to_contain_text(re.compile("Dana Royle preferred.*Piet Smalberg overruled", re.S))
    see(mia, "decided")

    press(mia, "g", "c")
    answer(mia, "/", "loan-881")
    see(mia, "case", "2 reads have been undermined", "then Aberdeen, now Dundee", "stands")
    expect(mia.locator("main")).not_to_contain_text("Unembedded")
    with mia.expect_download() as sent:
        mia.get_by_role("button", name="Download").click()
    sent.value.save_as(file := tmp_path / sent.value.suggested_filename)
    key = (demo.folder / "demo.key.pub").read_text()
    assert claimledger.verify_bundle(file, key=key).reference == "loan-881"
    follow(mia, "text=/Receipt \\d/")
    see(mia, "receipt", "What the agent got", "Changed since")

    follow(mia, "text=Sign out")
    mia.goto(demo.url + "/cases")
    see(mia, "sign-in", "Paste the token")
    with claimledger.open(demo.folder / "claimledger.db") as ledger:
        [ruling] = ledger.as_of().rulings()
        assert (ruling.actor, ruling.chosen, ruling.approval.actor) == ("mia", "Dana Royle", "omar")
        assert ledger.as_of().queue().total == 0
        ledger.verify()


def test_it_works_with_scripts_off(demo, sign_in):
    with claimledger.open(demo.folder / "claimledger.db") as ledger:
        for source, city in [("crm", "Leeds"), ("registry", "York")]:
            ledger.claim("Tarn Ltd", "headquarters", city, source=source)
        tab = sign_in("omar", "/?subject=Tarn+Ltd", java_script_enabled=False)
        expect(tab.locator("#keys")).to_be_hidden()
        follow(tab, ".entry")
        tab.get_by_label("York").check()
        tab.get_by_label("Reason").fill("The registry")
        follow(tab, "button:has-text('Rule')")
        assert [it.chosen for it in ledger.as_of().rulings("Tarn Ltd")] == ["York"]
