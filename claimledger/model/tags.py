"""Tags: a caller's own labels on a source, from text to text."""

from collections.abc import Mapping

from claimledger.errors import InputError
from claimledger.model.checks import check_text, shown

# Pairs of a name and a value, in order of name.
Tags = tuple[tuple[str, str], ...]

MOST_TAGS = 32
_LONGEST_NAME, _LONGEST_VALUE = 100, 500


def check_tags(given: object) -> Tags:
    return tuple(
        sorted((name, check_tag_value(name, it)) for name, it in named_tags(given).items())
    )


def named_tags(given: object) -> dict[str, object]:
    """A caller's mapping of tags, with its size and names checked, but not its values."""
    if not isinstance(given, Mapping):
        raise InputError(f"tags is {shown(given)}; give a mapping of text to text")
    if len(given) > MOST_TAGS:
        raise InputError(f"there are {len(given):,} tags; keep to {MOST_TAGS}")
    return {check_text(name, "a tag's name", limit=_LONGEST_NAME): it for name, it in given.items()}


def check_tag_value(name: str, value: object) -> str:
    return check_text(value, f"tag {shown(name)}", limit=_LONGEST_VALUE)
