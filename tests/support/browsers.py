"""Headless Chromium, found on PATH."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium():
    """While Playwright runs, no other test can start an event loop, so keep it to one module."""
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    if not (path := next(filter(None, found), None)):
        give_up = pytest.fail if os.environ.get("CLAIMLEDGER_REQUIRE_BROWSER") else pytest.skip
        give_up("no Chromium on PATH: install it to test the pages in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)
