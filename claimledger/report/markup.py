"""Renders a report as HTML."""

from collections.abc import Sequence

from markupsafe import Markup

from claimledger.model.time import ALL_TIME, Interval
from claimledger.report.page import Page
from claimledger.report.templating import asset, environment, policy

# How every report starts, by which an earlier one is told from any other file.
OPENING = "<!doctype html>\n<!-- claimledger report -->\n"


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

    style, script = asset("templates/report.css"), asset("templates/report.js")
    template = environment().get_template("page.html")
    assets = {"style": Markup(style), "script": Markup(script), "policy": policy(style, script)}
    return OPENING + template.render(page=page, at=shown_at, **assets)
