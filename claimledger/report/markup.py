"""Renders a page as HTML. Ledger text is always escaped, with control characters made visible."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimledger.model.time import ALL_TIME, Interval, format_instant
from claimledger.report import axis, bounds
from claimledger.report.page import Page
from claimledger.results import wording

# How every report starts, by which an earlier one is told from any other file.
OPENING = "<!doctype html>\n<!-- claimledger report -->\n"
# Controls, and the marks that would make a quote read in another order than it is stored.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(page: Page) -> str:
    era, opening = page.calendar.era, page.valid_at

    def shown_at(stops: list[int] | None, during: Sequence[Interval] = (ALL_TIME,)) -> Markup:
        """The attributes of a piece that shows only at these stops, and in these valid times."""
        attributes = ""
        if stops is not None and len(stops) < len(page.stops):
            attributes += f' data-at="{" ".join(map(str, stops))}"'
        if ALL_TIME not in during:
            attributes += f' data-valid="{" ".join(str(era(at)) for it in during for at in it)}"'
        is_then = any(interval.holds(opening) for interval in during)
        is_shown = is_then and (stops is None or page.opening in stops)
        return Markup(attributes + " hidden" * (not is_shown))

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
    environment.globals |= {"words": wording, "bounds": bounds, "axis": axis}
    environment.filters |= {"cut": _cut, "instant": _instant, "counted": wording.count}
    environment.filters |= {"grouped": "{:,}".format}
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
