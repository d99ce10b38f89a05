"""Plain text, and Markdown with its front matter. Each is stored as it is written."""

from collections.abc import Iterator

from claimledger.errors import InputError
from claimledger.extract.readers import edgar, html
from claimledger.extract.readers.decoding import with_line_feeds
from claimledger.extract.readers.records import Original, Piece, Remark
from claimledger.model.sources import FRONT_MATTER

# A document may say when it was written and by whom, but not how far it is to be trusted.
_FRONT_MATTER_FIELDS = {"date": "time"} | {
    field: field for field in ("time", "title", "speaker", "thread", "origin", "kind", "about")
}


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
    yield original.record(text, **details)._replace(ignored=ignored)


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
