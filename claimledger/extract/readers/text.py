"""Plain text and Markdown, which are stored as written but for the HTML that some hold."""

import re
from collections.abc import Iterator
from itertools import accumulate

from claimledger.errors import InputError
from claimledger.extract.readers import edgar, html
from claimledger.extract.readers.decoding import with_line_feeds
from claimledger.extract.readers.records import Original, Piece, Remark
from claimledger.model.sources import FRONT_MATTER

# A document may say when it was written and by whom, but not how far it is to be trusted.
_FRONT_MATTER_FIELDS = {"date": "time"} | {
    field: field for field in ("time", "title", "speaker", "thread", "origin", "kind", "about")
}
_TABLE_TAG = re.compile(
    r"(?:<html><body>)?<(?P<closing>/)?table\b[^<>]*>(?:</body></html>)?", re.IGNORECASE
)


def read(original: Original) -> Iterator[Piece]:
    text, remarks = _text_of(original)
    yield from remarks
    if filed := edgar.submission(text, lambda page: html.visible_text(html.parse(page))):
        if not filed.text:
            raise InputError("the submission holds no text; ingest its documents as files")
        yield from [original.remark(filed.note)] if filed.note else ()
        text = filed.text
    yield original.record(text)


def read_markdown(original: Original) -> Iterator[Piece]:
    text, remarks = _text_of(original)
    front = _front_matter(text)
    details = {ours: front[key] for key, ours in _FRONT_MATTER_FIELDS.items() if key in front}
    ignored = tuple(key for key in front if key not in _FRONT_MATTER_FIELDS)
    yield from remarks
    if (shown := _with_tables_as_rows(text)) != text:
        yield original.remark("its HTML tables were stored as the text that they show")
    yield original.record(shown, **details)._replace(ignored=ignored)


def _with_tables_as_rows(text: str) -> str:
    """Markdown with its HTML tables as rows. Converters write one for a merged or broken cell."""
    if not _TABLE_TAG.search(text):
        return text
    from markdown_it import MarkdownIt

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    blocks = MarkdownIt().disable("inline").parse(text)
    openings = {starts[it.map[0]] for it in blocks if it.type == "html_block" and it.map}
    pieces, done, depth, start = [], 0, 0, 0
    for tag in _TABLE_TAG.finditer(text):
        if not tag["closing"] and (depth or tag.start() in openings):
            start, depth = start if depth else tag.start(), depth + 1
        elif tag["closing"] and depth and not (depth := depth - 1):
            rows = html.visible_text(html.parse(text[start : tag.end()]))
            pieces += [text[done:start], f"{rows}\n"]
            done = tag.end()
    return "".join([*pieces, text[done:]])


def _text_of(original: Original) -> tuple[str, list[Remark]]:
    text, remarks = original.decoded()
    if not text.strip():
        raise InputError("the file is empty; fill it or leave it out")
    return with_line_feeds(text), remarks


def _front_matter(text: str) -> dict[str, object]:
    block = FRONT_MATTER.match(text)
    if block is None:
        return {}
    import yaml

    try:
        # BaseLoader leaves every scalar a string, so a date keeps its precision and its zone.
        fields = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, block.start(1)) + 1 + (mark.line if mark else 0)
        problem = getattr(error, "problem", "it is not YAML")
        raise InputError(
            f"line {line}: broken front matter ({problem}); mend or remove it"
        ) from None
    return {key.lower(): it for key, it in fields.items()} if isinstance(fields, dict) else {}
