"""The SGML in which the SEC's EDGAR wraps a filing's documents, turned into plain HTML."""

import re
from html import escape

_WRAPPED = re.compile(
    r"\s*(?:-----BEGIN PRIVACY[^<]*)?<(?:SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|DOCUMENT|TYPE)>"
)
_TEXT_TAG = re.compile(r"^</?TEXT>|</TEXT>(?=\s*(?:</DOCUMENT>|\Z))", re.MULTILINE)
_FIELD = re.compile(r"<(/?)([A-Z][A-Z0-9-]*)>(.*)")
_MARKUP = re.compile(r"<(?:html|body|div|p|font|br|td)[\s>/]", re.IGNORECASE)
# Pictures, archives and workbooks are uuencoded, and XBRL's own files are XML.
_NO_TEXT = re.compile(
    r"\s*(?:<PDF>\s*)?begin \d{3} |\s*<(?:XML|JSON)>|\s*<XBRL>(?!.{0,2000}<html)", re.S
)
_PLAIN_TEXT_TAG = re.compile(r"</?(?:PAGE|TABLE|CAPTION|S|C|FN)>")


def unwrapped(markup: str) -> tuple[str, int]:
    """A page with its wrapper's fields as `NAME: value` lines, and how many files were left out.

    A page with no such wrapper is returned as it is.
    """
    if not _WRAPPED.match(markup):
        return markup, 0
    parts: list[str] = []
    left_out = 0
    pieces = _TEXT_TAG.split(markup)
    for wrapper, text in zip(pieces[::2], [*pieces[1::2], ""], strict=False):
        parts.append(f"<pre>{escape(_as_lines(wrapper))}</pre>")
        if _NO_TEXT.match(text):
            left_out += 1
        elif _MARKUP.search(text):
            parts.append(f"<div>{text}</div>")
        else:
            parts.append(f"<pre>{escape(_PLAIN_TEXT_TAG.sub('', text))}</pre>")
    return ("".join(parts), left_out) if len(pieces) > 1 else (markup, 0)


def _as_lines(wrapper: str) -> str:
    def line(field: re.Match[str]) -> str:
        closes, name, value = field.groups()
        return f"{name}: {value}" if value.strip() and not closes else ""

    return _FIELD.sub(line, wrapper)
