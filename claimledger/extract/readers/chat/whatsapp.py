"""A chat saved as text with a stamp before each message, as WhatsApp exports it.

Android writes `14/05/2024, 09:12 - Name: text`, and iOS `[14/05/2024, 09:12:33] Name: text`.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from claimledger.extract.readers.chat.labels import FIRST_PERSON, is_heading, is_person, is_unnamed
from claimledger.extract.readers.chat.posts import (
    Post,
    notices_left_out,
    quoted,
    with_strikes_doubled,
)
from claimledger.extract.readers.chat.stamps import STAMP, read_stamps
from claimledger.extract.readers.records import Remark
from claimledger.extract.regexes import regex

_LAYOUTS = [
    regex(rf"\[({STAMP})\]:? (?:- )?(.*)"),
    regex(rf"({STAMP}) [-–—] (.*)"),
    regex(rf"({STAMP}): (.*)"),
]
# Marks of direction stand around stamps and names, and narrow spaces within them.
_TIDY = str.maketrans(
    "\u00a0\u202f\u2009‑", "   -", "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"
)
_SAID = regex(r" *(?:~ *)?([^:\"“”„«]{1,80}?) ?[:：](?: |$)(.*)")
_NOTICE = regex(
    r"""(?:Messages\ (?:and\ calls|to\ this|you\ send) | Your\ security\ code | Waiting\ for\ this
        | [^:]{1,80}?\ (?: (?:created|changed|deleted|reset|updated)\ (?:the|this|group|their|to)\b
            | (?:added|removed|pinned|blocked|unblocked)\ [^.!?:]+\.?$ | (?:left|joined|added)\.?$
            | joined\ (?:using|from)\ | turned\ o(?:n|ff)\ | is\ a\ contact | now\ an\ admin ))""",
    re.VERBOSE,
)
_NO_WORDS = regex(
    r"""<[^<>]{1,200}> | null | (?:This\ message\ was|You)\ deleted(?:\ this\ message)?\.?
      | (?:image|video|audio|sticker|GIF|document|Contact\ card)\ omitted
      | Missed\ (?:voice|video)\ call | .{1,200}\.\w{2,4}\ \(file\ attached\)""",
    re.VERBOSE,
)
_APPENDED = regex(r"<(?:This message was edited|attached: [^<>]*)>$")
# iOS puts this mark before whatever the program wrote, in any language.
_PROGRAMS_OWN = regex("[:：] \u200e")
_LOG_STAMP = regex(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
_MOST_TITLE_LINES = 3
_LONGEST_NAME = 7  # words


class _Entry(NamedTuple):
    """A stamped line, with the lines that follow it. `label` is whatever precedes its colon."""

    line: int
    stamp: str
    label: str | None
    lines: list[str]
    written: list[str]

    @property
    def is_notice(self) -> bool:
        """Whether its first line is the program's, such as "Ana left" or "<Media omitted>"."""
        if self.label is None:
            return bool(_NOTICE.match(self.lines[0]))
        colon = _PROGRAMS_OWN.search(self.written[0])
        is_marked = colon and self.written[0][colon.end() :].translate(_TIDY) == self.lines[0]
        is_marked = is_marked and not FIRST_PERSON.search(self.lines[0])
        return bool(is_marked or _NO_WORDS.fullmatch(self.lines[0]))

    def text(self) -> str:
        said = "\n".join(self.lines[self.is_notice :]).strip()
        return with_strikes_doubled(_APPENDED.sub("", said).strip())


def messages(text: str, place: str, day_first: bool | None) -> list[Post | Remark]:
    """The messages of a stamped chat, or nothing if the text is no such chat.

    Any title above the first is a post whose key is 0.
    """
    lines = text.split("\n")
    top = islice(filter(None, map(str.strip, lines)), _MOST_TITLE_LINES + 1)
    layout = next((it for line in top for it in _LAYOUTS if it.match(line.translate(_TIDY))), None)
    entries = _entries(lines, layout) if layout else []
    if not _is_chat(entries):
        return []
    title = "\n".join(lines[: entries[0].line - 1]).strip()
    return [Post(0, place, title, title)] * bool(title) + list(_posts(entries, place, day_first))


def _entries(lines: list[str], layout: re.Pattern[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    is_pasted = False
    for number, written in enumerate(lines, 1):
        line = written.translate(_TIDY).strip()
        if stamped := layout.match(line):
            said = _SAID.match(stamped[2])
            if said and (_NOTICE.match(f"{said[1]}:") or len(said[1].split()) > _LONGEST_NAME):
                said = None
            label, words = said.groups() if said else (None, stamped[2])
            entries.append(_Entry(number, stamped[1], label, [words], [written]))
            is_pasted = _is_stamped(words)
            entries[-1].lines[0] = quoted(words) if is_pasted else words
        elif entries:
            # A stamp in another layout starts messages that were copied from some other chat.
            is_pasted = is_pasted or _is_stamped(line)
            entries[-1].lines.append(quoted(line) if is_pasted and line else line)
            entries[-1].written.append(written)
    return entries


def _is_stamped(line: str) -> bool:
    return any((found := it.match(line)) and _SAID.match(found[2]) for it in _LAYOUTS)


def _is_chat(entries: list[_Entry]) -> bool:
    """Whether people speak in them. A program's log and a diary have stamps too."""
    labels = [it.label for it in entries if it.label]
    if any("end-to-end" in it.lines[0] or "WhatsApp" in it.lines[0] for it in entries[:2]):
        return bool(labels)
    speakers = [it for it in labels if not is_heading(it)]
    if 2 * len(speakers) <= len(labels):
        return False
    if _LOG_STAMP.match(entries[0].stamp) and all(" " not in it for it in speakers):
        return any(FIRST_PERSON.search(it.lines[0]) for it in entries)
    is_named = any(is_person(it) or it.istitle() or not it.isascii() for it in set(speakers))
    return is_named or len(set(speakers)) < len(speakers) or any(" " not in it for it in speakers)


def _posts(entries: list[_Entry], place: str, day_first: bool | None) -> Iterator[Post | Remark]:
    stamps = read_stamps([it.stamp for it in entries], day_first)
    notices = []
    for number, (entry, time) in enumerate(zip(entries, stamps.times, strict=True), 1):
        text, written = entry.text(), "\n".join(entry.written).rstrip()
        if not text:
            notices.append(entry.line)
            continue
        if time is None:  # as front matter, the stamp is kept and dates nothing
            text = f"---\nsent: {json.dumps(entry.stamp, ensure_ascii=False)}\n---\n{text}"
        speaker = None if is_unnamed(entry.label or "") else entry.label
        yield Post(number, f"{place}:{entry.line}", written, text, speaker, time)
    if stamps.note:
        yield Remark(place, stamps.note)
    yield from notices_left_out(place, "line", notices)
