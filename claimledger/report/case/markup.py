"""Puts a bundle in the page that checks it, and takes it out again."""

from functools import cache
from string import Template

from claimledger.errors import InputError
from claimledger.report.templating import asset, policy

_SCRIPTS = "json bytes notes entries contents view main".split()
_START, _END = b'<script type="application/json" id="bundle">', b"</script>"


def render(bundle: bytes) -> bytes:
    before, after = _shell()
    # In JSON a < can only be within a string, where this reads the same and ends no element.
    return before + _START + bundle.replace(b"<", rb"\u003c") + _END + after


def is_page(data: bytes) -> bool:
    return data[:100].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def is_as_written(page: bytes) -> bool:
    """Whether a page is what `render` makes of its bundle, but for what mail does to a text."""
    page = page.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return page == render(bundle_in(page))


def bundle_in(page: bytes) -> bytes:
    if page.count(_START) != 1:
        raise InputError("this page carries no bundle; use one that `report --reference` wrote")
    return page.partition(_START)[2].partition(_END)[0]


@cache
def _shell() -> tuple[bytes, bytes]:
    """The page before its bundle, and after."""
    style = asset("templates/report.css") + asset("case/case.css")
    script = "\n".join(asset(f"case/scripts/{name}.js") for name in _SCRIPTS)
    assets = {"style": style, "script": script, "policy": policy(style, script)}
    page = Template(asset("case/page.html")).substitute(assets)
    before, _, after = page.encode().partition(_START + _END)
    return before, after
