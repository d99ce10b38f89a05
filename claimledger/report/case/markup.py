"""Puts a bundle in the page that checks it, and takes it out again."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib import resources
from string import Template

from claimledger.errors import InputError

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
    style = _asset("templates/report.css") + _asset("case/case.css")
    script = "\n".join(_asset(f"case/scripts/{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = Template(_asset("case/page.html")).substitute(style=style, script=script, policy=policy)
    before, _, after = page.encode().partition(_START + _END)
    return before, after


def _asset(name: str) -> str:
    return (resources.files("claimledger.report") / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
