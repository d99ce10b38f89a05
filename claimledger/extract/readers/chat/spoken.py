"""Splits a text in which several people speak into their turns, each a source of its own."""

import re
from collections.abc import Iterator
from datetime import date

from claimledger.extract.readers.chat import subtitles, transcripts, whatsapp
from claimledger.extract.readers.chat.labels import is_own
from claimledger.extract.readers.chat.posts import Post
from claimledger.extract.readers.chat.stamps import day_of, read_stamps
from claimledger.extract.readers.records import Piece, Record, Remark
from claimledger.extract.regexes import regex

_DATE_LABEL = regex(r"[#* ]*(?:(?:meeting )?date|recorded(?: on)?|when)?[*: ]*", re.IGNORECASE)


def by_turn(whole: Record, day_first: bool | None) -> Iterator[Piece]:
    """The turns of a file that is a chat or a transcript. Any other is given back as it is."""
    text = str(whole.text)
    text = subtitles.as_transcript(text) or text
    found = whatsapp.messages(text, whole.place, day_first)
    pieces = found or list(_transcript(text, whole.place, day_first))
    posts = [it for it in pieces if isinstance(it, Post)]
    if not pieces:
        yield whole._replace(text=text)
    elif whole.pages or not (found or any(post.speaker for post in posts)):
        # Turns would lose their pages, or would have no speaker to gain.
        details = {**whole.details, "speaker": None}
        yield whole._replace(text=text, details=details, unset=("speaker",))
    else:
        day = None if found or posts[0].speaker else _day_in(posts[0].text)
        for number, piece in enumerate(pieces, 1):
            if isinstance(piece, Post):
                yield _record(piece, whole, day)._replace(share=number / len(pieces))
            else:
                yield piece


def _transcript(text: str, place: str, day_first: bool | None) -> Iterator[Post | Remark]:
    turns = transcripts.turns(text)
    stamps = read_stamps([it.stamp for it in turns if it.stamp], day_first)
    times = iter(stamps.times)
    for number, turn in enumerate(turns, 1 if turns and turns[0].who else 0):
        time = next(times) if turn.stamp else None
        if turn.said:
            yield Post(number, f"{place}:{turn.line}", turn.written, turn.said, turn.who, time)
    if stamps.note:
        yield Remark(place, stamps.note)


def _day_in(title: str) -> date | None:
    """The day of a meeting, if just one is given on a line of its own above the first turn."""
    days = {day_of(_DATE_LABEL.sub("", line, 1).strip("* ")) for line in title.split("\n")} - {None}
    return days.pop() if len(days) == 1 else None


def _record(post: Post, whole: Record, day: date | None) -> Record:
    record = post.record(str(whole.name), whole.name)
    own = {key: it for key, it in record.details.items() if it}
    details = {**whole.details, "speaker": None, **own}
    if post.speaker and is_own(post.speaker):
        record, details["speaker"] = record._replace(unset=()), whole.details.get("speaker")
    return record._replace(
        details=details,
        fallbacks={**whole.fallbacks, **record.fallbacks, **({"time": day} if day else {})},
        ignored=whole.ignored,
        whole=(str(whole.name), str(whole.sha256)),
    )
