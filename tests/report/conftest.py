"""A folder to write pages in, and headless Chromium, found on PATH."""

from contextlib import ExitStack

import pytest

from support.browsers import chromium

EVENTS = ("console", "pageerror", "dialog")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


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
