"""What a speaker says and at once takes back: "I live in Porto, sorry, I mean Ghent"."""

import re
from collections.abc import Iterator

from claimledger.extract.extraction import Span
from claimledger.extract.grammar.names.name_kinds import read_name
from claimledger.extract.regexes import folded, regex

_APOLOGY = (
    r"(?:sorry|oops|whoops|oh|no|nope|wait|actually|err?m?|u[mh]|ah|my\ (?:bad|mistake)|typo"
    r"|hang\ on|apologies)"
)
_PAUSE = r"[\s,.!…:;()–—-]"
_MEANT = r"i\ meant?(?:\ to\ (?:say|write|type))?(?!\ (?:to|it|that|no|well)\b)"
_APOLOGIES = rf"(?:{_APOLOGY}{_PAUSE}{{1,4}})"
# These take back what went before, whatever follows them.
_RETRACTION = rf"""
    {_APOLOGIES}{{0,3}}(?:(?:scratch|strike|scrap|ignore|disregard)\ that(?=\ ?(?:[,.!;:–—-]|$))
        |(?:just|only|i['’]m|i\ am|i\ was)\ (?:just\ )?(?:kidding|joking)|(?-i:j/?k)
        |correction(?=:)|that['’]?s\ a\ typo|i\ misspoke|i\ take\ that\ back)
    |{_APOLOGIES}{{1,3}}(?:{_MEANT}|wrong\ \w+(?=[,.!:])
        |that(?:['’]?s|\ is|\ was)\ (?:wrong|not\ (?:right|true|correct)|incorrect|a\ mistake))
    |(?:no,?\ wait|wait,?\ no|actually,?\ no|no,\ sorry|sorry,\ no)(?=\ ?[,.!:–—-])"""
# And these only if a name or a figure follows.
_AMENDMENT = rf"""{_APOLOGIES}{{0,3}}
    (?:{_MEANT}|or\ rather|(?<=,\ )rather(?=,)|make\ that|i\ should\ (?:say|have\ said)
    |that\ should\ (?:be|read|say)|{_APOLOGY}(?=,)|(?<=,\ )(?:sorry|oops)|actually(?=\ i\ ))"""
_CORRECTION = regex(
    rf"""(?<=[\s,.!…;(–—-])(?:(?:(?P<outright>{_RETRACTION})|{_AMENDMENT})\b{_PAUSE}{{0,4}}
    |(?<=\s)\*(?=\w+(?:\ \w+){{0,2}}\ *\Z))""",
    re.VERBOSE | re.IGNORECASE,
)
# Searching for `_CORRECTION` is slow, and these are in every match that counts.
_HINT = regex(
    r"sorry|oops|i mean|wait|or rather|(?:make|scratch|strike|scrap|ignore|disregard|take) that"
    r"|that should|kidding|joking|j/?k|correction:|misspoke|typo|no,|(?:er|um|actually),|\s\*\w"
    r"|my (?:bad|mistake)|apologies|i should |actually i "
)
_THING = r"(?:(?!I\b)[A-Z][\w'’&-]*(?: [A-Z][\w'’&-]*){0,4}|[$£€]?[0-9](?:[\w,.%/@-]*\w)?%?)"
_REPLACEMENT = regex(
    rf"(?:(?P<link>in|at|to|for|on|from|with) )?(?P<thing>{_THING})(?= *(?:[,.!;)\n]|\Z|and |not ))"
)
# A sentence that starts again with these same words takes the place of the first.
_OWN_OPENING = regex(r"I (?:live in|work (?:at|for)|was born (?:in|on)) (?=[A-Z0-9])")
_THINGS = regex(rf"(?<=\s){_THING}")
_SENTENCE_START = regex(r"(?:[.!?]\s+|\n)(?=\s*\S)")
_REACH = 400
_LONGEST_APOLOGY = 32


def slips(text: str) -> Iterator[Span]:
    """Each slip, with the words that correct it.

    Where one name or figure plainly takes the place of another, the rest of the sentence stands
    and so is read with the new one. Otherwise the whole sentence goes.
    """
    for found in _corrections(text):
        floor = max(0, found.start() - _REACH)
        said = text[floor : found.start()].rstrip(" \n,.!…;(–—-")
        pause = text[floor + len(said) : found.start()]
        new = _REPLACEMENT.match(text, found.end())
        if not said or pause.count("\n") > 1:
            continue
        start = floor + max((it.end() for it in _SENTENCE_START.finditer(said)), default=0)
        things = list(_THINGS.finditer(text, start, floor + len(said)))
        alike = [it for it in things if new and _are_alike(it[0], new["thing"])]
        opening = _OWN_OPENING.match(text, start)
        is_said_again = opening and text.startswith(opening[0], found.end())
        if new and len(alike) == 1 and alike[0].end() == floor + len(said) and len(things) == 1:
            yield alike[0].start(), new.start("thing")
        elif found["outright"] or is_said_again or (new and (alike or "mean" in found[0])):
            yield start, found.end()


def _corrections(text: str) -> Iterator[re.Match[str]]:
    end = 0
    for hint in _HINT.finditer(folded(text)):
        starts = range(max(end, hint.start() - _LONGEST_APOLOGY), hint.end())
        if found := next(filter(None, (_CORRECTION.match(text, at) for at in starts)), None):
            yield found
        end = max(end, found.end() if found else hint.end())


def _are_alike(old: str, new: str) -> bool:
    """Whether two names may be of one kind, or both are figures."""
    if not (old[0].isalpha() and new[0].isalpha()):
        return old[0].isalpha() == new[0].isalpha()
    return not read_name(old)[0].isdisjoint(read_name(new)[0])
