"""Puts text as people type it into one plain form: "Ive movd" gives "i have moved"."""

import re
from collections.abc import Iterator
from functools import cache

from claimledger.english import lexicon, topics

_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)(?<!\bNo)(?<!\bCo)(?<!\bInc)(?<!\bCorp)(?<!\bLtd)"
    r"[.!?]+[\"”’)]*(?=\s|$)|(?<=Inc|Ltd|orp)\.(?= (?:The|It|I|We|He|She|My|On|In) )"
    r"|[!?]+(?=\s|$)|\n(?! *[a-z(])"
)
_TOKEN = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|[£$€+]?\d+(?:[.,:/]\d+)*[^\W_]*%?"
    r"|[^\W_]+(?:'[^\W_]+)*"
    r"|[,;:—–]| - |\.\.\."
)
_PARTED = re.compile(r"\b(?:(any) (more)|(e) (mail))\b")
# "That accounts closed" has lost an apostrophe.
_CONTRACTED = re.compile(
    r"\b(phone|mobile|number|landline|email|account|bank|job|house|flat|one)s"
    r"(?= (?:been|being|gone|dead|now|not|no|wrong|shut|\w+ed)\b)"
)
_CLITICS = {"m": "am", "ve": "have", "re": "are", "ll": "will", "d": "would", "s": "s"}
_LONGEST_SENTENCE = 700


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends. An overlong one is given in pieces."""
    start = 0
    for end in [*(found.end() for found in _END.finditer(text)), len(text)]:
        while start < end:
            stop = end
            if end - start > _LONGEST_SENTENCE:
                limit = start + _LONGEST_SENTENCE
                stop = text.rfind(" ", start, limit) + 1 or limit
            piece = text[start:stop]
            if piece.strip():
                yield stop - len(piece.lstrip()), start + len(piece.rstrip())
            start = stop


def plain(text: str) -> str:
    """The words in lower case and spelt out, a space apart. Any pause becomes a comma.

    A possessive ending is the word "s". An e-mail address or a figure stays one word.
    """
    tokens = _TOKEN.findall(text.lower().replace("’", "'"))
    joined = " ".join(map(_spelt_out, tokens))
    return _CONTRACTED.sub(r"\1 s", _PARTED.sub(r"\1\2\3\4", joined))


def _spelt_out(token: str) -> str:
    if not (token[0].isalnum() or token[-1].isalnum() or token[-1] == "%"):
        return ","
    if known := _spellings().get(token.replace("'", "")):
        return known
    if "'" in token:
        word, _, ending = token.rpartition("'")
        if ending == "t":
            return f"{word[:-1]} not"
        return f"{_spelt_out(word)} {_CLITICS[ending]}" if ending in _CLITICS else word + ending
    return token


@cache
def _spellings() -> dict[str, str]:
    """Each short form and each likely typo, with the words that it stands for."""
    lists = topics.lists()
    real = lexicon.words("common_words") | topics.vocabulary() | set(lists["no_typos"].split())
    found = {typo: word for word in lists["mistyped"].split() for typo in _typos(word)}
    pairs = (pair.partition("=") for pair in lists["short_forms"].split())
    short = {form: whole.replace("_", " ") for form, _, whole in pairs}
    return {typo: word for typo, word in found.items() if typo not in real} | short


def _typos(word: str) -> Iterator[str]:
    """The word with a letter dropped, doubled or swapped with the next, or with a wrong vowel."""
    for at in range(1, len(word)):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield from (before + letter * 2 + after, before + after[:1] + letter + after[1:])
        if after or len(word) > 6:
            yield before + after
        if letter in "aeiou" and len(word) > 6:
            yield from (before + vowel + after for vowel in "aeiou")
