"""Reads the name in a source's title, which may say whom or what the source is about."""

import re

from claimledger.english.lexicon import words
from claimledger.extract.grammar.names.legal_forms import ends_in_form
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.kinds import ORG
from claimledger.extract.regexes import regex
from claimledger.model.names import LEGAL_FORMS

_REPLY_MARKS = regex(r"^(?:\s*(?:re|fwd?|aw|sv|wg)\s*:|\s*\[[^\[\]]*\])+", re.IGNORECASE)
_SITE = regex(r"[a-z-]+\.com")
_LONGEST = 100
_MOST_WORDS = 7
_LINKS = words("particles") | {"of", "and", "for", "the", "&"}
_UNTELLING = _LINKS.union(words("firm_words"), LEGAL_FORMS)
# A title with one of these names the document, and not its subject.
_PAPERS = frozenset(
    """agenda analysis announcement chapter checklist copy document draft email exhibit faq file
    filing form guide handbook home interview introduction letter list manual meeting memo
    memorandum message minutes note notes notice overview page policy presentation procedure
    procedures profile release report results review schedule statement summary terms transcript
    untitled update""".split()
)


def title_name(title: str | None) -> str | None:
    """A source's title without "Re:" or any final brackets: "Queen" for "Queen (band)".

    None if that is empty, or too long to be a name.
    """
    if not title:
        return None
    bare = _REPLY_MARKS.sub("", title)
    name = " ".join(re.sub(r"\s*\([^()]*\)\s*$", "", bare).split())
    return name if name and len(name) < _LONGEST else None


def telling_words(name: str) -> set[str]:
    """The words of a name that set it apart from others, unlike "of", "Inc." or "Group"."""
    parts = {part.strip(".,") for part in name.lower().split()}
    return parts - _UNTELLING or parts


def organisation_in(title: str | None) -> str | None:
    """The title's name, if all of it may be an organisation's: "Norvane", but not "Board Notes"."""
    name = title_name(title)
    if name is None:
        return None
    parts = name.split()
    kinds = read_name(name)[0]
    is_capitalised = ends_in_form(name) or all(not it.islower() or it in _LINKS for it in parts)
    # "ff Venture Capital" and "Den norske Bank" say what they are, and so does "wexo.com".
    is_capitalised |= kinds <= ORG and sum(map(str.islower, parts)) == 1 and parts[-1].istitle()
    is_capitalised |= _SITE.fullmatch(name) is not None
    is_code = sum(map(str.isdigit, name)) > sum(map(str.isalpha, name)) or "_" in name
    is_phrase = any(
        part in _PAPERS or part in "-–|" or part.endswith(":") for part in name.lower().split()
    )
    is_phrase |= any(not part.strip("\"'“”.,") for part in parts)
    is_common = name.lower() in words("common_words")
    is_name = is_capitalised and len(parts) <= _MOST_WORDS and not (is_code or is_phrase)
    return name if is_name and not is_common and not kinds.isdisjoint(ORG) else None
