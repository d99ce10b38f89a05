"""What changed between two versions of a source, down to the word."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from starlette.responses import Response

from claimledger import NotFoundError, TextChange
from claimledger.server.console.pages.documents import labels_of, versions_of
from claimledger.server.console.visit import Visit

_FIRST, _MOST = 100, 1000
# Matching takes time by the square of this.
_MOST_WORDS = 1000
_WORDS = re.compile(r"\s+|\w+(?:[.,]\d+)*|.")

# Some words, and whether the other version lacks them.
Words = list[tuple[str, bool]]


class Redline(NamedTuple):
    change: TextChange
    old: Words
    new: Words


def show(visit: Visit) -> Response:
    """Compare the version with the id `new` with that with the id `old`, or the one before it."""
    found = visit.read("sources", names=[visit["new"]], retracted=True, span=(0, 0))
    if not found:
        raise NotFoundError("there is no such document here, or there was none yet at that time")
    source = found[-1]
    chosen = {"old": visit["old"] or None, "new": source.source_id}
    limit = _MOST if visit["more"] else _FIRST
    compared = visit.read("compare", name=source.name, limit=limit, **chosen)
    content = {"compared": compared, "lines": list(map(_redline, compared.changes))}
    versions = versions_of(visit, source)
    return visit.page("compare.html", versions=versions, labels=labels_of(versions), **content)


def _redline(change: TextChange) -> Redline:
    old, new = (_WORDS.findall((it and it.quote) or "") for it in (change.old, change.new))
    if max(len(old), len(new)) > _MOST_WORDS:
        return Redline(change, [("".join(old), True)], [("".join(new), True)])
    # Text that was only wrapped anew is no change.
    one, other = ([" " if word.isspace() else word for word in words] for words in (old, new))
    line = Redline(change, [], [])
    for kind, *edges in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        line.old.append(("".join(old[slice(*edges[:2])]), kind != "equal"))
        line.new.append(("".join(new[slice(*edges[2:])]), kind != "equal"))
    return line
