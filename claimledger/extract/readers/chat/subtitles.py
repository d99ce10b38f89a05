"""WebVTT and SubRip captions, as meeting programs save them, rewritten as a plain transcript."""

import html
import re
from collections.abc import Iterator

from claimledger.extract.readers.chat.labels import is_person, is_unnamed
from claimledger.extract.readers.display_names import person_name
from claimledger.extract.regexes import regex

_TIMING = regex(r"[ \t]*((?:\d+:)?\d\d:\d\d)[.,]\d{3} +--> +[\d:]+[.,]\d{3}")
_OPENING = regex(rf"\s*(?:WEBVTT\b|\d+[ \t]*\n{_TIMING.pattern})")
_VOICE = regex(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_TAG = regex(r"</?[a-z\d][^<>]*>")
_LABEL = regex(
    r"(?:>> ?|- ?)?(?:([^:\[\]]{1,80}):|\[([^\[\]]{1,80})\]:?|\(([^()]{1,80})\)$)(?: |$)(.*)"
)
_CHANGE = regex(r">>|- ")
_UNKNOWN = "Unknown speaker"


def as_transcript(text: str) -> str | None:
    """The captions with a line for each turn, or None if the text is not captions.

    A sentence often runs over several cues, so those of one speaker are joined. A line is
    `[00:01:05] Name: words`, or only the words if no cue names a speaker.
    """
    if not _OPENING.match(text):
        return None
    turns: list[tuple[str, str, list[str]]] = []
    for start, who, words in _lines(text):
        if not turns or who not in (None, turns[-1][1]):
            turns.append((start, who or _UNKNOWN, []))
        turns[-1][2].extend(words.split())
    if all(who == _UNKNOWN for _, who, _ in turns):
        return "\n\n".join(" ".join(words) for *_, words in turns)
    return "\n".join(f"[{start}] {who}: {' '.join(words)}" for start, who, words in turns)


def _lines(text: str) -> Iterator[tuple[str, str | None, str]]:
    """Each line of each cue: its time, its speaker unless the last one goes on, and its words."""
    start, has_ended = None, True
    for written in text.replace("\u00a0", " ").split("\n"):
        if timing := _TIMING.match(written):
            start, is_first = timing[1], True
        elif not written.strip():
            start = None
        elif start:
            for piece in filter(str.strip, re.split("(?=<v[ .])", written)):
                who, words = _spoken(piece)
                # A cue that starts a sentence and names nobody may be anyone's.
                is_new = (is_first and has_ended) or _CHANGE.match(words)
                yield start, who or (_UNKNOWN if is_new else None), words
                is_first, has_ended = False, words.endswith((*".?!",))


def _spoken(line: str) -> tuple[str | None, str]:
    words = html.unescape(_TAG.sub("", line)).strip()
    if voice := _VOICE.match(line):
        return person_name(html.unescape(voice[1])), words
    if label := _LABEL.match(words):
        who = person_name(label[1] or label[2] or label[3])
        if is_person(who) or is_unnamed(who):
            return who, label[4]
    return None, words
