"""The short cuts around regular expressions lose no match."""

import pkgutil
import re
import sys
from importlib import import_module
from re import _parser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import claimledger.extract.grammar
import claimledger.extract.readers.chat
from claimledger.extract.grammar.numerals import any_of
from claimledger.extract.regexes import Hinted, folded, regex

MODULES = [
    import_module(each.name)
    for package in (claimledger.extract.grammar, claimledger.extract.readers.chat)
    for each in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
]
HINTED = {
    f"{module.__name__.rpartition('.')[2]}.{name}": it
    for module in MODULES
    for name, it in vars(module).items()
    if isinstance(it, Hinted)
}


def escapes(hinted):
    """Whether some match may have no hint, by following every path through the pattern.

    Along a path only the start of a hint that it ends in is kept, and one that has all of a hint
    is dropped. A character that is not spelt out is taken to be of no hint.
    """
    starts = {hint[:length] for hint in hinted.hints for length in range(len(hint))}

    def extended(ends, letters):
        longer = {end + folded(chr(letter)) for end in ends for letter in letters}
        free = (it for it in longer if not it.endswith(hinted.hints))
        return {next(it[n:] for n in range(len(it) + 1) if it[n:] in starts) for it in free}

    def after(pattern, ends):
        for code, given_ in pattern:
            if not ends:
                break
            match str(code), given_:
                case "LITERAL", letter:
                    ends = extended(ends, [letter])
                case "IN", listed if all(str(kind) == "LITERAL" for kind, _ in listed):
                    ends = extended(ends, [letter for _, letter in listed])
                case "BRANCH", (_, options):
                    ends = set().union(*(after(option, ends) for option in options))
                case "SUBPATTERN", (*_, inner):
                    ends = after(inner, ends)
                case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (least, most, inner):
                    for _ in range(least):
                        ends = after(inner, ends)
                    ends = ends | after(inner, ends) if most == least + 1 else ends
                    ends = {""} if ends and most > least + 1 else ends
                case "ASSERT", (1, inner):
                    ends = ends if after(inner, ends) else set()
                case "AT" | "ASSERT" | "ASSERT_NOT", _:
                    pass
                case _:
                    ends = {""}
        return ends

    return bool(after(_parser.parse(hinted.regex.pattern, hinted.regex.flags), {""}))


@pytest.mark.parametrize("name", sorted(HINTED))
def test_every_match_has_a_hint(name):
    assert not escapes(HINTED[name])


@pytest.mark.parametrize(
    "pattern", ["sorry|oops", "sor?ry", r"sor\w*ry", "(?:sorry)?!", "s[oa]rry", "(?!sorry)x"]
)
def test_a_missing_hint_is_found(pattern):
    assert escapes(Hinted(pattern, hints=["sorry"]))


def test_a_text_with_no_hint_compiles_nothing():
    assert Hinted("(sorry", hints=["sorry"]).search("Ana lives in Cork") is None
    with pytest.raises(re.error):
        Hinted("(sorry", hints=["sorry"]).search("SORRY")


def test_every_deferred_pattern_compiles():
    kind = type(regex(""))
    deferred = {it for module in MODULES for it in vars(module).values() if isinstance(it, kind)}
    assert len(deferred) > 200
    for each in deferred:
        assert each.groups >= 0


def test_folding_keeps_places_and_is_how_case_is_ignored():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    lower = folded(everything)
    assert len(lower) == len(everything)
    for found in re.finditer("[a-z]", everything, re.IGNORECASE):
        assert re.fullmatch("[a-z]", lower[found.start()])


@given(st.lists(st.text("ab. ", min_size=1, max_size=4), min_size=1), st.text("ab. ", max_size=8))
def test_any_of_takes_the_longest_first(spellings, text):
    plainly = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    for ending in ("", r"\b"):
        found = re.findall(f"(?:{any_of(spellings)}){ending}", text)
        assert found == re.findall(f"(?:{plainly}){ending}", text)
