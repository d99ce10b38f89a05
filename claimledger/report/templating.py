"""What the report's pages and the console's share: the templates' environment, and inline assets.

Ledger text is always escaped, with control characters made visible.
"""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib import resources

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from claimledger.model.time import format_instant
from claimledger.report import axis, bounds
from claimledger.results import wording

_REPORT = "claimledger.report"
# Controls, and the marks that would make a quote read in another order than it is stored.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def environment(*packages: str) -> Environment:
    """An environment for the report's templates, and for those of these packages."""
    made = Environment(
        loader=ChoiceLoader([PackageLoader(it) for it in (*packages, _REPORT)]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"words": wording, "bounds": bounds, "axis": axis}
    made.filters |= {"cut": _cut, "instant": _instant, "counted": wording.count}
    made.filters |= {"grouped": "{:,}".format}
    return made


def asset(name: str, package: str = _REPORT) -> str:
    return (resources.files(package) / name).read_text("utf-8")


def policy(style: str, script: str, form_action: str = "none") -> str:
    """A content security policy that allows just this style and this script, both inline."""
    return (
        f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        f"base-uri 'none'; form-action '{form_action}'; require-trusted-types-for 'script'"
    )


def visible(value: object) -> object:
    """A text with its control characters spelt out. Anything else is left as it is."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSEEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", value)
    return value


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _cut(text: str, length: int = bounds.LABEL) -> str:
    return text if len(text) <= length else text[: max(0, length - 1)].rstrip() + "…"


def _instant(instant: int) -> str:
    return wording.minute(format_instant(instant))
