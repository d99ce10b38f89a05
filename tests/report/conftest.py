"""A folder to write pages in, and headless Chromium, found on PATH."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
EVENTS = ("console", "pageerror", "dialog")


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


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the tests that need no settings: a new tab costs as much as loading a page."""
    return browser.new_page(offline=True)


@pytest.fixture
def visit(browser, tab):
    """Opens a file offline, in place of the last one.

    The test fails if the page asks for anything else, or complains.
    """
    unwanted = []

    def open_file(path, viewport=None, **settings):
        listening.close()
        page = tab
        if settings:
            page = listening.enter_context(browser.new_page(offline=True, **settings))
        listeners = dict.fromkeys(EVENTS, lambda it: unwanted.append(str(it)))
        listeners["request"] = lambda it: it.url == path.as_uri() or unwanted.append(it.url)
        for event, listener in listeners.items():
            page.on(event, listener)
            listening.callback(page.remove_listener, event, listener)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.goto(path.as_uri())
        return page

    open_file.unwanted = unwanted
    with ExitStack() as listening:
        yield open_file
    assert unwanted == []
