"""spaCy's English tokenizer, set up to start and run quickly. It gives the same tokens."""

import re
from collections.abc import Callable
from functools import cache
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


def token_spans(text: str) -> list[list[int]]:
    """The offset and length of each token, white space included."""
    spans: list[list[int]] = _tokenizer()(text).to_array(["IDX", "LENGTH"]).tolist()
    return spans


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

    tokenizer: Any = Tokenizer(
        Vocab(),
        english.tokenizer_exceptions,
        prefix_search=prefix,
        suffix_search=_unless_plain(suffix_of, None),
        infix_finditer=_unless_plain(infixes_in, ()),
        url_match=lambda word: "." in word and english.url_match(word),
    )
    # The default is smaller than the vocabulary of one long document, and is never refreshed.
    tokenizer.max_cache_size = 200_000
    return tokenizer


def _unless_plain(search: Callable[[str], object], nothing: object) -> Callable[[str], object]:
    """`search`, made to remember, and to give `nothing` at once for a word of ASCII letters.

    Letters alone have no affix, and spaCy's patterns are slow to find that out. Its own cache takes
    no more words from a text once it has met a special case, such as "'s".
    """
    return by_word(lambda word: nothing if word.isascii() and word.isalpha() else search(word))
