"""Renders the console's pages. Its style and script are inline, so no address is open to all."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from claimledger.report.receipts import arguments_of
from claimledger.report.templating import asset, environment, policy
from claimledger.server.console.advice import reworded
from claimledger.server.console.prose import flowed

_CONSOLE = "claimledger.server.console"
# As references, these cannot reorder the page's source.
_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def render(
    template: str, status: int = 200, headers: Mapping[str, str] | None = None, /, **content: Any
) -> HTMLResponse:
    assets, own = _shell()
    page = environment(_CONSOLE).get_template(template)
    html = page.render(assets | content)
    return HTMLResponse(html.encode(errors="replace"), status, {**(headers or {}), **own})


@cache
def _shell() -> tuple[dict[str, Any], dict[str, str]]:
    """What every page has: its assets and functions, and its headers."""
    style = asset("templates/report.css") + asset("templates/console.css", _CONSOLE)
    script = asset("templates/console.js", _CONSOLE)
    headers = {
        "Content-Security-Policy": f"{policy(style, script, 'self')}; frame-ancestors 'none'",
        "Cross-Origin-Opener-Policy": "same-origin",
        # With no referrer at all, a browser would not say which site a form came from either.
        "Referrer-Policy": "same-origin",
    }
    functions = {it.__name__: it for it in (arguments_of, exact, flowed, reworded)}
    return {"style": Markup(style), "script": Markup(script), **functions}, headers


def exact(value: object) -> Markup:
    """A field's value, escaped. Unlike text that is only shown, it has nothing spelt out."""
    return Markup(_MARKS.sub(lambda found: f"&#{ord(found[0])};", escape(value)))
