"""Takes the sections out of a written report, for the console to show in its own pages.

The ledger's text is escaped in a report, quotes too, so only our own markup can match here.
"""

import re
from collections.abc import Callable

from markupsafe import Markup, escape

_EXHIBIT = re.compile(r'<div class="exhibit" id="claim-(\d+)" data-id="([0-9a-f]+)"')
_CITATION = re.compile(r'href="#claim-(\d+)"')
_STOP = re.compile(r'class="stop" data-position="(\d+)" data-words="([^"]*)"')


class Sections:
    """A report as it opens. `address_of` gives where a citation is to lead, by its claim's id."""

    def __init__(self, html: str, address_of: Callable[[str], str]) -> None:
        self._html, self._address_of = html, address_of
        self._ids = dict(_EXHIBIT.findall(html))

    def __getitem__(self, name: str) -> Markup:
        opening = f'<section id="{name}">'
        inner = self._html.partition(opening)[2].partition("</section>")[0]
        return Markup(opening + _CITATION.sub(self._link, inner) + "</section>")

    @property
    def stops(self) -> list[tuple[int, str]]:
        """The positions at which something that it shows changed, each with its time in words."""
        return [(int(position), words) for position, words in _STOP.findall(self._html)]

    def _link(self, found: re.Match[str]) -> str:
        claim = self._ids.get(found[1])
        return f'href="{escape(self._address_of(claim))}"' if claim else ""
