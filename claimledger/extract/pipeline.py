"""All that decides which claims a source gives: a ledger's zone, its packs and its extractors.

A `Pipeline` holds them in a form that can be sent to another process.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import tzinfo
from functools import lru_cache
from typing import NamedTuple

from claimledger import extract
from claimledger.errors import ExtractionError
from claimledger.extract.extraction import RulesIdentity
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.plugins import Extractor, Row, drafts_of, maker_of, rows_from
from claimledger.extract.rules.book import Rulebook, built_in_packs, rulebook
from claimledger.extract.rules.pack import load
from claimledger.model.claims import Draft
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source


class PackText(NamedTuple):
    """The TOML of a pack, and the `place` that a mistake in it is reported under."""

    text: str
    place: str


@lru_cache(maxsize=16)
def rulebook_with(texts: tuple[PackText, ...]) -> Rulebook:
    """The rulebook of the built-in packs and `texts`. The order of `texts` makes no difference."""
    return Rulebook(built_in_packs(), [load(*text) for text in texts]) if texts else rulebook(())


def checked_rulebook(texts: tuple[PackText, ...]) -> Rulebook:
    """`rulebook_with`, with every pattern compiled, so that any mistake is raised now."""
    book = rulebook_with(texts)
    compiled(book)
    return book


class SourceExtraction(NamedTuple):
    """What was extracted from one source, by the rules and by the user's extractors.

    `rows` has what each extractor returned, under its name and still unchecked, or how it failed.
    """

    by_rules: extract.RuleExtraction
    rows: Mapping[str, Sequence[Row] | ExtractionError]


class Pipeline(NamedTuple):
    """The rules and extractors to run on a source. `packs` are those beside the built-in ones."""

    zone: tzinfo
    packs: tuple[PackText, ...]
    extractors: tuple[Extractor, ...]

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_with(self.packs)

    @property
    def identity(self) -> RulesIdentity:
        return extract.identity()._replace(hash=self.rulebook.hash)

    def has_rule(self, rule: str) -> bool:
        """Whether a logged rule's name looks like a pack's, or belongs to one of `extractors`.

        It does not check that any pack still has the rule.
        """
        return maker_of(rule) in (None, *(extractor.name for extractor in self.extractors))

    def run(self, source: Source, *, explain: bool = False) -> SourceExtraction:
        """Extract from one source. It needs no ledger, so any process can do it."""
        by_rules = extract.read(source, self.zone, self.rulebook, explain)
        return SourceExtraction(
            by_rules, {each.name: rows_from(each, source) for each in self.extractors}
        )

    def drafts(
        self,
        extraction: SourceExtraction,
        source: Source,
        defined: Callable[[str], Predicate | None],
        faults: list[str] | None = None,
    ) -> list[Draft]:
        """The claims of an extraction, with the extractors' rows checked.

        `defined` looks up the ledger's predicates, which say what type a value is. An extractor's
        failure or bad row raises `ExtractionError`, unless there are `faults` to add its cause to.
        """

        def predicate(name: str) -> Predicate:
            return defined(name) or self.rulebook.predicate(name) or Predicate(name)

        drafts = list(extraction.by_rules.drafts)
        for name, rows in extraction.rows.items():
            for found in drafts_of(name, rows, source, self.zone, predicate):
                if isinstance(found, Draft):
                    drafts.append(found)
                elif faults is None:
                    raise found
                else:
                    faults.append(str(found))
        return list(map(source.identify_speaker, drafts))


def extract_each(
    pipeline: Pipeline, sources: Sequence[Source]
) -> tuple[RulesIdentity, list[SourceExtraction | ExtractionError]]:
    """Extract from each source, with any error in place of its result: an executor's task.

    It also returns which rules ran, since another machine's could differ.
    """
    extractions: list[SourceExtraction | ExtractionError] = []
    for source in sources:
        try:
            extractions.append(pipeline.run(source))
        except ExtractionError as error:
            extractions.append(error)
    return pipeline.identity, extractions
