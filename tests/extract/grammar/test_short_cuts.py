"""What makes the grammar quick changes nothing that it finds, and does save the work."""

import gc
import re
from contextlib import suppress
from datetime import UTC
from random import Random

import pytest
import spacy

from claimledger import lazy
from claimledger.english import memo
from claimledger.extract import read, rulebook
from claimledger.extract.grammar.patterns import matcher, parser
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.grammar.syntax import markdown
from claimledger.extract.grammar.syntax.tokens import token_spans
from claimledger.extract.grammar.talk import patterns, utterances
from claimledger.model.sources import read_source
from support.sentences import TEXTS, recombined

SAMPLE = [*TEXTS[::6], *(recombined(Random(seed)) for seed in range(200))]


def drafts(text):
    details = {"time": "2025-04-10", "speaker": "Tor Aasen", "origin": "user"}
    return read(read_source("s", text, details, UTC), UTC, rulebook(())).drafts


def test_the_tokens_are_spacys():
    tokenizer = spacy.blank("en").tokenizer
    marked = " ".join(
        word + mark
        for word in ("a", "A", "US", "Us", "uS", "USA", "iOS", "km", "Ltd", "etc", "Leeds", "5km")
        for mark in (*",.;:!?)", "'s", "...", ".)")
    )
    for text in (marked, "See www.example.org/a?b=1, or x@example.org.", *SAMPLE):
        if not re.search(r"\w\(\w\w", text):  # where ours alone parts a bracket from its word
            assert token_spans(text) == [[it.idx, len(it)] for it in tokenizer(text)], text


def test_a_lone_line_is_what_the_parser_makes_of_it():
    for text in ("a | b ", "Ana ```", "a ~~~python", "A - b # c", *SAMPLE):
        line = text.partition("\n")[0]
        assert markdown.lines_of(line) == markdown.lines_of(line + "\n")[:1]


def test_a_pattern_of_talk_matches_only_where_a_needed_word_is(monkeypatch):
    asked = set()
    monkeypatch.setattr(utterances, "needed", lambda it: asked.add(it) or patterns.needed(it))
    said = [text for text in TEXTS if re.search(r"\b(?:I|[Mm]y)\b", text)][::2]
    for text in said:
        drafts(text)
    rows = [utterances.Utterance(text).words for text in said]
    matched = 0
    for pattern in asked:
        for words in rows:
            if patterns.compiled(pattern).search(" ".join(words) + " "):
                matched += 1
                assert not patterns.needed(pattern).isdisjoint(["", *words]), pattern
    assert matched > 1000


def test_small_talk_runs_few_patterns_of_talk(monkeypatch):
    run = []
    monkeypatch.setattr(
        utterances, "compiled", lambda *it: run.append(it) or patterns.compiled(*it)
    )
    assert drafts("Hey Mel! Good to see you! That sounds lovely. What did the kids think?") == []
    assert len(run) <= 12


def test_the_constructions_are_read_once_for_all_the_nouns_of_a_pack(monkeypatch):
    compiled(rulebook(()))
    parse, counts = parser._parse, []
    monkeypatch.setattr(parser, "_parse", lambda *given: counts.append(1) or parse(*given))

    def parsed(nouns):
        table = '[predicates.p{0}]\nsubject = "org"\nvalue = "person"\nnouns = ["warden{0}"]\n'
        counts.clear()
        compiled(rulebook((f'name = "wardens"\n{"".join(map(table.format, range(nouns)))}',)))
        return len(counts)

    assert parsed(6) - parsed(1) == 5


def test_a_sentence_is_tried_against_few_of_the_patterns(monkeypatch):
    tried, at = [], matcher._Matcher.at
    monkeypatch.setattr(matcher._Matcher, "at", lambda *given: tried.append(1) or at(*given))
    assert not drafts("In 1990 the mill was sold, and the wheel of the forge stood by the weir.")
    assert 0 < len(tried) <= 10


def test_what_is_remembered_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_WORDS", 2)
    asked = []
    upper = memo.by_word(lambda word: asked.append(word) or word.upper())
    assert [*map(upper, "ababca")] == [*"ABABCA"]
    assert asked == [*"abca"]


@pytest.mark.parametrize("was_on", [True, False])
def test_loading_leaves_the_collector_as_it_was(was_on):
    (gc.enable if was_on else gc.disable)()
    try:
        with suppress(KeyError), lazy.loading():
            with lazy.loading():
                pass
            assert not gc.isenabled()
            raise KeyError
        assert gc.isenabled() == was_on
    finally:
        gc.enable()
