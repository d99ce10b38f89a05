"""Markdown's structure, and the plain text that only looks like it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimledger.extract.grammar.syntax.markdown import lines_of
from claimledger.extract.grammar.syntax.sentences import prose_lines, sentences, setting_at

SAID = "Ana Roe lives in Leeds."


def claims(ledger, text):
    written = ledger.ingest(text, "a.md", speaker="Lev Marsh").claims
    assert all(text[it.citation.start : it.citation.end] == it.citation.quote for it in written)
    return {(it.subject, it.value, it.modality == "hedged") for it in written}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "code",
    [
        "```\n{}\n```",
        "~~~text\n{}\n~~~",
        "1. Run this:\n\n   ```\n   {}\n   ```",
        "Run this:\n      ```\n      {}\n      ```",
        "- ```\n  {}\n  ```",
        "> ```\n> {}\n> ```",
        "````\n```\n{}\n```\n````",
        "1. Run:\n   ```\n{}\n   ```\n2. Done.",
        "- Run:\n  ```\n  ls\n\t{}\n  ```",
        "1. a\n   - ```\n     {}\n     ```\n   - y",
        '```\ndef f():\n    """\n    ```\n    {}\n    ```\n    """\n```',
        "* " * 12 + "NOTICE\n\n```\n{}\n```",
        "```\n~~~\n{}\n```",
        "```\n{}\n``` That is all.",
        "```text\n{}\n```Thanks",
        "~~~\n{}\n~~~~ end",
        "> ```\n> {}\n> ``` end",
        "```\n```text\n{}\n```",
        "```\n``` text\n{}\n```",
        "<!--\n```\n{}\n-->",
        "Notes <!-- old:\n\n~~~text\n{}\n-->",
        "<!--\n```\n{}\n``` -->",
        "<!--\n```\n-->\n```\n{}\n```",
        "<!-- old -->\n```\n{}\n```",
        "```\n<!--\n```\n\n```\n{}\n-->\n```",
    ],
)
def test_fenced_code_gives_no_claim_and_what_follows_does(memory, code, newline):
    text = f"{code.format('Mia Chen lives in York.')}\n\n{SAID}".replace("\n", newline)
    assert claims(memory, text) == {("Ana Roe", "Leeds", False)}
    assert setting_at(text, text.index("Mia")).is_unsaid
    assert not setting_at(text, text.index("Ana")).is_unsaid


@pytest.mark.parametrize(
    "text",
    [
        "Notes\n\n        {}",
        "Notes\n\n\t{}",
        "Notes\n• {}",
        "Notes\n\f\n{}",
        "Notes.\r{}",
        "<div>\n{}\n</div>",
        "```ls``` lists files.\n\n{}",
        "  ~~~~~~~~~~\n\n{}",
        "Traceback:\n    x = a[b]\n        ~~~^^^\nKeyError\n\n{}",
        "a.c:1\n    ~~~~\n\n{}\n\na.c:2\n    ~~~~",
        "~~~ Welcome ~~~\n\n{}\n\n~~~\nls\n~~~",
        "1. Run:\n   ```\n2. Done.\n\n{}",
        "> It rained.\n{}",
        "{}\n-- \nLev",
        "- " * 30 + "deep\n\n{}",
        "| a | b |\n|---|---|\n{}",
    ],
)
def test_plain_text_that_looks_like_markdown_is_still_read(memory, text):
    assert claims(memory, text.format(SAID)) == {("Ana Roe", "Leeds", False)}


@pytest.mark.parametrize("later", ["```", "```text"])
@pytest.mark.parametrize(
    "text",
    [
        "<!--\n```\n-->\n{}",
        "<!--\n``` --> {}",
        "<!--\n``` --> {}\n\n```\nls\n``` end",
        "```\nls\n``` {}",
        "```\nls\n``` see `ls`.\n\n{}",
    ],
)
def test_a_stray_fence_does_not_pair_with_that_of_later_code(memory, text, later):
    text = f"{text.format(SAID)}\n\n{later}\nMia Chen lives in York.\n```\n\nI live in Hull."
    assert claims(memory, text) == {("Ana Roe", "Leeds", False), ("Lev Marsh", "Hull", False)}
    assert not setting_at(text, text.index("Ana")).is_unsaid


@pytest.mark.parametrize("heading", ["# {}", "\ufeff# {}", "## {} ##", "{}\n===", "{}\n---"])
def test_each_kind_of_heading_governs_what_is_below_it(memory, heading):
    text = f"{heading.format('Allegations')}\n{SAID}\n\n{heading.format('Findings')}\n"
    found = claims(memory, f"{text}Mia Chen lives in York.")
    assert found == {("Ana Roe", "Leeds", True), ("Mia Chen", "York", False)}
    assert setting_at(text, text.index("Ana")).heading == "Allegations"


@pytest.mark.parametrize(
    "divider", ["- " * 10 + "cut here" + " -" * 10, "* " * 60 + "NOTICE", "Thanks\n~~~~~~~~"]
)
def test_quotes_and_headings_still_count_below_a_divider(memory, divider):
    text = f"{divider}\n\nOn Monday, Tor wrote:\n> I live in Riga.\n\n## Allegations\n\n{SAID}"
    assert claims(memory, text) == {("Ana Roe", "Leeds", True)}


def test_a_name_above_a_signature_does_not_end_a_section(memory):
    assert claims(memory, f"# Allegations\n\nThanks\n--\n{SAID}") == {("Ana Roe", "Leeds", True)}


def test_a_sentence_above_a_signature_is_no_heading(memory):
    assert claims(memory, f"The allegations are old.\n--\n{SAID}") == {("Ana Roe", "Leeds", False)}


@pytest.mark.parametrize(
    "quote",
    ["> Ana Roe lives\n> in Leeds.", f"> - {SAID}", f"- > {SAID}", f"> Hi. {SAID} | x\n--|--"],
)
def test_a_quote_is_hedged(memory, quote):
    assert claims(memory, quote) == {("Ana Roe", "Leeds", True)}


@pytest.mark.parametrize(
    "table",
    [
        "| Field | Value |\n|---|:--|\n| Name | Ana Roe |\n| Employer | Norvane Ltd |",
        "Field | Value\n--- | ---\nName | Ana Roe\nEmployer | Norvane Ltd",
        "| Name | Ana Roe |\n| Employer | Norvane Ltd |",
    ],
)
def test_a_row_of_two_cells_is_a_label_and_its_value(memory, table):
    assert claims(memory, table) == {("Ana Roe", "Norvane Ltd", False)}


def test_a_year_that_starts_a_line_is_no_list_number():
    found = [it.text for it in sentences(prose_lines("- Ana Roe joined in\n2019. She left."))]
    assert found == ["Ana Roe joined in 2019.", "She left."]


MARKS = [*"\n\n\n \t\r\f\0\u2028\xa0>-*#=|:•a", "```", "~~~", "1. ", "2019. ", "    ", "---", "Ana"]
MARKS += ["<!--", "-->"]


@given(st.lists(st.sampled_from(MARKS), max_size=40).map("".join))
def test_offsets_hold_whatever_the_marks(text):
    assert [len(line.text) for line in lines_of(text)] == list(map(len, text.split("\n")))
    for sentence in sentences(prose_lines(text)):
        for word, start, end in zip(sentence.texts, sentence.starts, sentence.ends, strict=True):
            assert not word.isalpha() or text[start:end] == word
