"""Reads a list of job titles, such as "Chairman, President and Chief Executive Officer"."""

import re
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.layout.cells import Cell
from claimledger.extract.grammar.syntax.titles import HEADS, MODIFIERS, POSTS
from claimledger.extract.regexes import regex

TITLES = frozenset(["title"])
_JOINT = regex(r"\s*+(?:[,;/&()]|\band\b|\s[-–—]\s|[–—])\s*+", re.IGNORECASE)
_OF_THE_BOARD = regex(
    r" of (?:the |our )?(?:board(?: of (?:directors|governors|managers))?|company|registrant)$"
)
_CLASS = regex(r"^class (?:i{1,3}|[a-c1-3]) ")
_LONGEST = 240
_GRADES = MODIFIERS | {"former", "principal", "authorized", "authorised", "duly", "exec"}
_HEADS = POSTS | {"signatory", "member", "nominee"}


class Title(NamedTuple):
    """One title in a list: its `cell`, and its words in lower case without stops."""

    cell: Cell
    key: str


def titles_in(cell: Cell) -> list[Title]:
    """The titles in a cell that are held in the organisation itself.

    A title is left out if what follows narrows it to a field, or to another firm: "Director,
    Sales", or "President and CEO of Wexo Bank".
    """
    kept: list[Title] = []
    start, joint, run = 0, "", 0
    for following in (*_JOINT.finditer(cell.text[:_LONGEST]), None):
        part = cell.part(start, following and following.start())
        key = _key(part.words)
        run = run if joint in ("and", "&", "/", ",") else len(kept)
        if _is_title(key):
            kept.append(Title(part, key))
        elif key and MODIFIERS.issuperset(key.split()):
            # "Finance" in "Vice President, Finance" is part of that title.
            if kept and not cell.text[kept[-1].cell.end - cell.start : start].strip(" ,-–—(&and"):
                last = kept.pop()
                whole = cell.part(last.cell.start - cell.start, part.end - cell.start)
                kept.append(Title(whole, f"{last.key} of {key}"))
        elif key:
            del kept[run - (joint == "(" and run > 0) :]
        if following:
            start, joint = following.end(), following[0].strip().lower()
    return kept


def _key(written: str) -> str:
    return _CLASS.sub("", _OF_THE_BOARD.sub("", written.lower().replace(".", "").strip()))


def _is_title(key: str) -> bool:
    post, _, field = key.partition(" of ")
    *grades, head = post.replace("vice-", "vice ").split() or [""]
    is_post = head in _HEADS or head in HEADS or head.removeprefix("co-") in POSTS
    is_plain = _GRADES.issuperset(grades) or words("stand_ins").issuperset(grades)
    return is_post and is_plain and MODIFIERS.issuperset(field.split())
