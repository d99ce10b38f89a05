"""Renders a page as HTML. Ledger text is always escaped, with control characters made visible."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimledger.model.time import format_instant
from claimledger.report import bounds, graph
from claimledger.report.page import Page
from claimledger.results import wording

# How every report starts, by which an earlier one is told from any other file.
OPENING = "<!doctype html>\n<!-- claimledger report -->\n"
# Controls, and the marks that would make a quote read in another order than it is stored.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(page: Page) -> str:
    def shown_at(stops: list[int]) -> Markup:
        """The attributes of a piece that shows only at these stops."""
        if len(stops) == len(page.stops):
            return Markup()
        hidden = "" if page.opening in stops else " hidden"
        return Markup(' data-at="{}"{}').format(" ".join(map(str, stops)), hidden)

    style, script = _asset("report.css"), _asset("report.js")
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    template = _environment().get_template("page.html")
    assets = {"style": Markup(style), "script": Markup(script), "policy": policy}
    return OPENING + template.render(page=page, at=shown_at, **assets)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"words": wording, "bounds": bounds, "graph": graph}
    environment.filters |= {"cut": _cut, "instant": _instant, "counted": wording.count}
    return environment


def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _visible(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSEEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", value)
    return value


def _cut(text: str, length: int = bounds.LABEL) -> str:
    return text if len(text) <= length else text[: max(0, length - 1)].rstrip() + "…"


def _instant(instant: int) -> str:
    return wording.minute(format_instant(instant))
