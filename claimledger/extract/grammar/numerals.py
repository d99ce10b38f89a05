"""Numbers in words: "one hundred eighty", "two and one-half", "Five Million"."""

import re
from collections.abc import Iterable
from fractions import Fraction

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SMALL = {word: number for number, word in enumerate(_ONES)}
_SMALL |= {word: 10 * number for number, word in enumerate(TENS, 2)}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_PARTS |= {"hundredth": 100}
BELOW_A_HUNDRED = _SMALL | {
    f"{ten}-{one}": _SMALL[ten] + _SMALL[one] for ten in TENS for one in _ONES[1:10]
}


def any_of(spellings: Iterable[str]) -> str:
    """A regular expression for any of `spellings`, the longest first.

    Those that start alike share a branch, so that the others are ruled out at their first letter.
    """
    rests: dict[str, list[str]] = {}
    for spelling in sorted(set(spellings), reverse=True):
        rests.setdefault(spelling[:1], []).append(spelling[1:])
    return "|".join(
        re.escape(first + own[0]) if len(own) == 1 else f"{re.escape(first)}(?:{any_of(own)})"
        for first, own in rests.items()
    )


_SMALL_WORD = rf"(?:{any_of(_SMALL)})\b"
_WORD = rf"(?:{any_of([*_SMALL, *SCALES, 'hundred'])})\b"
_PART = rf"(?:{any_of(_PARTS)})s?\b"
_FRACTION = rf"(?:a|{_SMALL_WORD})[\s-]+{_PART}"
_AFTER_A_SCALE = "|".join(f"(?<={word})" for word in [*SCALES, "hundred"])
_JOINT = rf"(?:[\s-]+|(?:{_AFTER_A_SCALE}),?\s+(?:and\s+)?)"
# A regular expression for a number in words, in any case. `number_in_words` gives its value.
IN_WORDS = (
    rf"(?i:\b(?=[efnostz])(?:{_FRACTION}(?:\s+of\s+one\b)?"
    rf"|{_SMALL_WORD}(?:{_JOINT}{_WORD}){{0,20}}+"
    rf"(?:[\s-]+and[\s-]+{_FRACTION}|\s+point(?:\s+{_SMALL_WORD}){{1,4}})?))"
)


def number_in_words(written: str) -> Fraction | None:
    """The value of a match of `IN_WORDS`, or None if it is no one number, as "two three" is not."""
    spelt, _, decimals = " ".join(re.findall("[a-z]+", written.lower())).partition(" point ")
    parts = spelt.removesuffix(" of one").split()
    fraction = Fraction()
    if decimals:
        fraction = Fraction("0." + "".join(str(_SMALL.get(it, 0)) for it in decimals.split()))
    elif len(parts) > 1 and (below := _PARTS.get(parts[-1].removesuffix("s"))):
        fraction, parts = Fraction(_SMALL.get(parts[-2], 1), below), parts[:-2]
    whole = _whole([word for word in parts if word != "and"])
    return None if whole is None else whole + fraction


def _whole(parts: list[str]) -> int | None:
    total = group = 0
    # What the next small word, and the next scale, has to be less than.
    room, ceiling = 100, 10**15
    for word in parts:
        if word in _SMALL and _SMALL[word] < room:
            group += _SMALL[word]
            room = 10 if word in TENS else 0
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif word in SCALES and group and SCALES[word] < ceiling:
            total, group, room, ceiling = total + group * SCALES[word], 0, 100, SCALES[word]
        else:
            return None
    return total + group
