"""A folder to write pages in, and headless Chromium, found on PATH."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
