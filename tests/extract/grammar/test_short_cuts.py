"""What makes the grammar quick changes nothing that it finds, and does save the work."""

import gc
import re
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from random import Random

import pytest
import spacy

from claimledger import lazy
from claimledger.english import memo
from claimledger.extract import read, rulebook
from claimledger.extract.grammar.names import proper_names as names
from claimledger.extract.grammar.patterns import matcher, parser
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.grammar.patterns.sieve import Sieve
from claimledger.extract.grammar.syntax import chunker, markdown, titles, tokens
from claimledger.extract.grammar.talk import (
    clauses,
    contacts,
    labels,
    patterns,
    proper_names,
    utterances,
)
from claimledger.model.sources import read_source
from support.sentences import TEXTS, recombined

SAMPLE = [*TEXTS[::6], *(recombined(Random(seed)) for seed in range(200))]
TURNS = [
    line.partition(" => ")[0].rpartition(" >> ")[2]
    for name in ("profile", "updates")
    for line in (Path(__file__).parents[1] / "talk" / f"{name}.txt").read_text("utf-8").splitlines()
    if " => " in line
]


class Everything(frozenset):
    def __contains__(self, word):
        return True


def drafts(text, packs=()):
    details = {"time": "2025-04-10", "speaker": "Tor Aasen", "origin": "user"}
    return read(read_source("s", text, details, UTC), UTC, rulebook(packs)).drafts


def test_the_tokens_are_spacys():
    tokenizer = spacy.blank("en").tokenizer
    marked = " ".join(
        word + mark
        for word in ("a", "A", "US", "Us", "uS", "USA", "iOS", "km", "Ltd", "etc", "Leeds", "5km")
        for mark in (*",.;:!?)", "'s", "...", ".)")
    )
    special = sorted(it for it in tokenizer.rules if not it.isspace())
    random = Random(1)
    parts = [*random.sample(special, 200), *random.sample(special[:120], 100), *"():;.-/'8o  " * 20]
    mixed = ["".join(random.choices(parts, k=6)) for _ in range(1000)]
    stopped = " ".join(f"{word}{mark}" for word in (*special[::3], "7", "1990") for mark in " .,?")
    for text in (
        marked,
        stopped,
        "so (it): (a) great:) )",
        *mixed,
        "See www.example.org/a?b=1, or x@example.org.",
        *SAMPLE,
    ):
        if not re.search(r"\w\(\w\w", text):  # where ours alone parts a bracket from its word
            spacys = [it.text for it in tokenizer(text) if not it.is_space]
            assert list(tokens.tokens(text)) == spacys, text


def test_spacy_is_asked_only_about_what_is_new_and_not_plain(monkeypatch):
    asked, tokenizer = [], tokens._tokenizer()
    monkeypatch.setattr(tokens, "_tokenizer", lambda: lambda it: asked.append(it) or tokenizer(it))
    assert len(list(tokens.tokens("Wexo's mill, then Wexo's forge, sold in 1990."))) == 13
    assert asked in ([], ["Wexo's"])


def test_the_sieve_passes_over_no_pattern_that_gives_a_claim(monkeypatch):
    pack = """name = "lifts"
        [predicates.lift]
        subject = "org"
        values = { broken = ["out of order"], working = ["in use"] }
        rules.runs.clauses = ["{subject} have lift {value}"]
        rules.seen.only_with = ["reportedly", "saw"]
        rules.seen.clauses = ["{subject} (keep|see) lift {value}"]"""
    own = [
        f"Tarn Ltd {verb} the lift {state}."
        for verb in ("has", "keeps", "reportedly keeps", "saw")
        for state in ("out of order", "out of town", "in use")
    ]
    texts = [*own, "Ana Roe is originally from Cork.", "Account 4471 is on hold.", *TEXTS[::60]]
    sifted = [drafts(text, (pack,)) for text in texts]
    assert sum(map(bool, sifted[: len(own)])) == 6
    monkeypatch.setattr(Sieve, "_met_by", lambda sieve, _: sieve.shapes)
    assert [drafts(text, (pack,)) for text in texts] == sifted


def test_the_quick_tests_of_talk_skip_no_finding(monkeypatch):
    gated = list(map(drafts, TURNS[::10]))
    assert sum(map(bool, gated)) > 50
    monkeypatch.setattr(utterances.Utterance, "may_have", lambda *_: True)
    monkeypatch.setattr(clauses, "_UNSTATED", "*|.")
    monkeypatch.setattr(contacts, "_ANY_HINT", [""])
    monkeypatch.setattr(labels, "_LABELLING", Everything())
    monkeypatch.setattr(proper_names, "_OPENING_A_PLACE", Everything())
    assert list(map(drafts, TURNS[::10])) == gated


def test_the_quick_tests_of_names_and_titles_skip_none(monkeypatch):
    gated, checked = list(map(drafts, SAMPLE[::3])), []

    def title_starts(units):
        checked.extend(starts := [at for at in range(len(units)) if titles.title(units, at)])
        assert titles.title_starts(units) == starts
        return starts

    monkeypatch.setattr("claimledger.extract.grammar.patterns.sieve.title_starts", title_starts)
    monkeypatch.setattr(chunker, "_may_be_named", bool)
    monkeypatch.setattr(names, "_may_open_demonym", bool)
    assert list(map(drafts, SAMPLE[::3])) == gated
    assert len(checked) > 20


def test_a_turn_leaves_nothing_for_the_collector():
    drafts(turn := "Hey Mel! I live in Leeds. What did the kids think?")
    gc.collect(0)
    with lazy.loading():
        drafts(turn)
        assert gc.collect(0) == 0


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


def test_loading_leaves_a_callers_frozen_objects_frozen():
    gc.freeze()
    try:
        with lazy.loading():
            pass
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()
    with lazy.loading():
        pass
    assert not gc.get_freeze_count()
