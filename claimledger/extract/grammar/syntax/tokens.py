"""spaCy's English tokens, found once for each word: most of any text has been seen before."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from string import ascii_letters
from typing import Any

from spacy.lang.en import English
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

from claimledger import lazy
from claimledger.english.memo import by_word
from claimledger.extract.regexes import regex

_BRACKET = regex(r"(?<=\w)\((?=\w\w)")  # with no space before it
# What stands between spaces. spaCy looks across a space for its special cases, such as ": (",
# so marks and lone letters are kept together.
_PIECE = regex(r"\S{1,20000}(?:(?<![^\W_]{2}) (?![^\W_]{2})\S{1,200}(?!\S)){0,64}")
# Unless it is a special case, spaCy splits nothing from such a word but the mark.
_PLAIN = regex(r"([A-Za-z]*[a-z]|[0-9]+)([.,!?]?)")


def tokens(text: str) -> Iterator[str]:
    """The tokens of a text, without its white space."""
    return chain.from_iterable(map(_tokens_of, _PIECE.findall(text)))


@by_word
def _tokens_of(piece: str) -> tuple[str, ...]:
    special = English.Defaults.tokenizer_exceptions
    if (plain := _PLAIN.fullmatch(piece)) and piece not in special and plain[1] not in special:
        return plain.groups() if plain[2] else (piece,)
    return tuple(token.text for token in _tokenizer()(piece))


@cache
@lazy.loading()
def _tokenizer() -> Any:
    """A tokenizer whose vocabulary works out no features of new words."""
    english: Any = English.Defaults
    # Every prefix is anchored, so `match` finds what `search` would.
    prefix = _unless_plain(compile_prefix_regex(english.prefixes).match, None)
    suffix = compile_suffix_regex(english.suffixes).search
    infixes = compile_infix_regex(english.infixes).finditer

    def suffix_of(word: str) -> re.Match[str] | None:
        # None starts among the letters that open a word.
        return suffix(word, len(word) - len(word.lstrip(ascii_letters)))

    def infixes_in(word: str) -> tuple[re.Match[str], ...]:
        return tuple(_BRACKET.finditer(word)) or tuple(infixes(word))

    return Tokenizer(
        Vocab(),
        english.tokenizer_exceptions,
        prefix_search=prefix,
        suffix_search=_unless_plain(suffix_of, None),
        infix_finditer=_unless_plain(infixes_in, ()),
        url_match=lambda word: "." in word and english.url_match(word),
    )


def _unless_plain(search: Callable[[str], object], nothing: object) -> Callable[[str], object]:
    """`search`, made to remember, and to give `nothing` at once for a word of ASCII letters.

    Letters alone have no affix, and spaCy's patterns are slow to find that out.
    """
    return by_word(lambda word: nothing if word.isascii() and word.isalpha() else search(word))
