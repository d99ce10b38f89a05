"""The transcript of a meeting or a call: turns that each start with a speaker's label."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from claimledger.extract.readers.chat.labels import (
    FIRST_PERSON,
    is_heading,
    is_own,
    is_person,
    is_unnamed,
)
from claimledger.extract.readers.chat.stamps import STAMP
from claimledger.extract.readers.display_names import is_ordinary, person_name
from claimledger.extract.regexes import regex

_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?"
_IN_WORDS = r"(?:\d\d? hours? )?\d\d? minutes?(?: \d\d? seconds?)?(?:\d[\d:]+)?"
_SPAN = rf"(?:(?:(?:Today|Yesterday) at )?{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?|{_IN_WORDS})"
_WHEN = rf"[\[(]?(?:(?P<stamp>{STAMP})|{_SPAN})[\])]?"
_WHO = r"(?P<who>[^\s:\[\]<>()|#][^:\[\]<>()|!?\n]{0,60}?(?: ?\([^()\n]{1,60}\)){0,2})"
_GAP = r"(?:,? [-–—|•·] |,? |(?=[\[(]))"
_SAID = r"(?: (?P<said>.*))?"
_TIMED = [
    regex(layout)
    for layout in (
        rf"{_WHEN} From {_WHO}(?: [Tt]o [^:]{{1,80}})? ?:{_SAID}",  # Zoom's chat
        rf"{_WHEN}:?{_GAP}{_WHO} ?:{_SAID}",
        rf"{_WHEN} [\[<]{_WHO}[\]>]:?{_SAID}",
        rf"{_WHO}:?{_GAP}{_WHEN}:?",  # Teams, Otter and Rev
        rf"{_WHO}:?{_GAP}{_WHEN}(?::|(?<=[\])])){_SAID}",
        rf"{_WHO} {_WHEN} (?:- )?(?P<said>[A-Z].*)",
        rf"\[{_WHO}\] {_WHEN}{_SAID}",  # Zoom's captions
        rf"{_WHEN}{_GAP}{_WHO}",
    )
]
_UNTIMED = [
    regex(layout)
    for layout in (
        rf"(?:>> ?|- )?{_WHO} ?:{_SAID}",
        rf"[\[<]{_WHO}[\]>]:?{_SAID}",
        rf"(?P<who>[QA])\.{_SAID}",  # a deposition
        rf"{_WHO} (?:--|[–—]) [A-Z][^.!?]{{1,80}}",  # an earnings call
        rf"{_WHO} [-–—] (?P<said>[A-Z].*[.!?])",
    )
]
_TIME_ALONE = regex(rf"(?:#+ )?{_WHEN}")
_NAME_ALONE = regex(_WHO)
# A time into a recording, which a diary's or an agenda's time of day does not look like.
_OFFSET = regex(r"(?<![\d:])00?:\d|\d:\d\d?:\d|\S(?:  +|\t)\d+:\d\d|[\[(]\d+:\d\d")
# A row of a name and words, with or without a time, is read as though a colon followed the name.
_COLUMNS = regex(
    rf"^({_SPAN}(?:\t| {{2,}})(?! *From )[^\t:]{{1,60}}?(?=(?:\t| {{2,}})\w)"
    r"|[^\W\d][^\t:]{1,40}(?=\t[A-Z][^\t]*[.!?]$))\s+"
)
_SECTION = regex(r"#+ |[-=_*]{3,}$")
_MOST_TITLE_LINES = 40


class Turn(NamedTuple):
    """The lines of one turn, the first of which is at `line`.

    `who` is its label's name. `said` has the label too unless that is a person's, or "Me".
    """

    line: int
    who: str | None
    stamp: str | None
    said: str
    written: str


class _Label(NamedTuple):
    """A label that takes `length` lines from the line `at`, and the words after it."""

    at: int
    length: int
    who: str
    stamp: str | None
    said: str

    @property
    def is_named(self) -> bool:
        return is_person(self.who) or is_own(self.who)

    @property
    def is_speaker(self) -> bool:
        return self.is_named or is_unnamed(self.who)


def turns(text: str) -> list[Turn]:
    """The turns of a transcript, or nothing if the text is none.

    What stands above the first label, or under a later heading, is a turn with no speaker.
    """
    written = text.split("\n")
    lines = [" ".join(_COLUMNS.sub(r"\1: ", line).replace("**", "").split()) for line in written]
    top = [index for index, line in enumerate(lines) if line][:_MOST_TITLE_LINES]
    for find, is_timed in ((_timed_label, True), (_untimed_label, False), (_bare_label, False)):
        if any((label := find(lines, index)) and label.is_speaker for index in top):
            found = (find(lines, index) for index in range(len(lines)))
            labels = _without_overlaps([it for it in found if it and not is_heading(it.who)])
            # Names alone may head a person's notes on each, unless one comes back to speak again.
            is_plain = find is not _bare_label or len({it.who for it in labels}) < len(labels)
            if is_plain and _is_transcript(labels, written, is_timed):
                return list(_turns(labels, written))
    first = _untimed_label(lines, top[0]) if top else None
    if first and is_person(first.who) and FIRST_PERSON.search(first.said):
        # After one label, what follows may be more of that speaker, or the writer's own notes.
        return [Turn(1, None, None, text, text)] if len(top) > 1 else []
    return []


def _timed_label(lines: list[str], index: int) -> _Label | None:
    """The label at a line if it has a time, which may be on the line above or below the name."""
    line, below = lines[index].lstrip("# "), "".join(lines[index + 1 : index + 2])
    if _TIME_ALONE.fullmatch(line):
        is_name = _NAME_ALONE.fullmatch(below) and not below.endswith((".", ","))
        label = _label(f"{line} {below}", index, _TIMED[-1:]) if is_name else None
    elif _NAME_ALONE.fullmatch(line) and _TIME_ALONE.fullmatch(below) and line[-1] not in ".,":
        label = _label(f"{line} {below}", index, _TIMED)
    else:
        return _label(line, index, _TIMED)
    return label._replace(length=2) if label and label.is_speaker else None


def _untimed_label(lines: list[str], index: int) -> _Label | None:
    return _label(lines[index], index, _UNTIMED)


def _bare_label(lines: list[str], index: int) -> _Label | None:
    """A name alone at the top of a paragraph, or as a heading."""
    line, is_hashed = lines[index].lstrip("# "), lines[index].startswith("#")
    above = lines[index - 1] if index and not is_hashed else ""
    below = "".join(lines[index + 1 : index + 2 + is_hashed])
    if above or not below[:1].isalpha() or line.endswith((*".,",)):
        return None
    label = _label(line, index, [_NAME_ALONE])
    return label if label and label.is_speaker else None


def _label(line: str, index: int, layouts: list[re.Pattern[str]]) -> _Label | None:
    """The label that starts a line: a speaker's if any layout finds one, or else any likely one."""
    labels = [
        _Label(index, 1, person_name(parts["who"]), parts.get("stamp"), parts.get("said") or "")
        for layout in layouts
        if (found := layout.fullmatch(line)) and (parts := found.groupdict())
    ]
    others = (it for it in labels if _may_be_speaker(it.who))
    return next((it for it in labels if it.is_speaker), None) or next(others, None)


def _may_be_speaker(who: str) -> bool:
    """Whether it is such as "Conference Room" or "ana's iPad", and not "See you" (10:30)."""
    is_prose = " " in who and not who.istitle() and is_ordinary(who)
    return len(who.split()) <= 3 and not is_prose and not FIRST_PERSON.search(who)


def _without_overlaps(labels: list[_Label]) -> list[_Label]:
    kept: list[_Label] = []
    for label in labels:
        if not kept or label.at >= kept[-1].at + kept[-1].length:
            kept.append(label)
    return kept


def _is_transcript(labels: list[_Label], lines: list[str], is_timed: bool) -> bool:
    """Whether these labels hand over to speakers. Forms, agendas and notes have labels too."""
    spoken = [it for it in labels if it.is_speaker]
    if not spoken or 2 * len(spoken) < len(labels):
        return False
    speakers = {it.who for it in spoken}
    openings = [it.said or _next_words(lines, it.at + it.length) for it in spoken]
    if is_timed and any(
        it.stamp or _OFFSET.search("\n".join(lines[it.at : it.at + it.length])) for it in spoken
    ):
        return any(map(FIRST_PERSON.search, lines[spoken[0].at :]))
    is_exchange = len(speakers) < len(spoken) or all(it.endswith((*".?!",)) for it in openings)
    said = lines[spoken[0].at :] if is_exchange else openings
    return (is_timed or len(speakers) > 1) and any(map(FIRST_PERSON.search, said))


def _next_words(lines: list[str], index: int) -> str:
    return next(filter(None, map(str.strip, lines[index : index + 3])), "")


def _turns(labels: list[_Label], lines: list[str]) -> Iterator[Turn]:
    first = next(it.at for it in labels if it.is_speaker)
    by_line = {it.at: it for it in labels if it.at >= first}
    sections = [
        index
        for index in range(first, len(lines))
        if _SECTION.match(lines[index]) and not _TIME_ALONE.fullmatch(lines[index].strip())
    ]
    for start, end in pairwise([*sorted({0, *by_line, *sections}), len(lines)]):
        label, written = by_line.get(start), "\n".join(lines[start:end]).strip()
        if label and label.is_named:
            below = lines[start + label.length : end]
            kept = (it for it in below if not _TIME_ALONE.fullmatch(it.strip()))
            said = "\n".join([label.said, *kept]).strip()
            yield Turn(start + 1, label.who, label.stamp, said, written)
        else:
            said = "" if _TIME_ALONE.fullmatch(written) else written
            yield Turn(start + 1, None, label.stamp if label else None, said, written)
