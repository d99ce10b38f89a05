"""All that decides which claims a source gives, in a form that can be sent to another process."""

from collections.abc import Callable, Mapping, Sequence
from datetime import tzinfo
from typing import NamedTuple

from claimledger import extract
from claimledger.errors import ExtractionError
from claimledger.extract.adopted import PackText, rulebook_with
from claimledger.extract.plugins import Extractor, Row, drafts_of, maker_of, rows_from
from claimledger.model.claims import Draft
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source

Identity = tuple[str, str, str]


class Harvest(NamedTuple):
    """What the rules found, and under each of the user's extractors its rows, still unchecked."""

    findings: extract.Findings
    rows: Mapping[str, Sequence[Row]]


class Recipe(NamedTuple):
    zone: tzinfo
    packs: tuple[PackText, ...]
    extractors: tuple[Extractor, ...]

    @property
    def rulebook(self) -> extract.Rulebook:
        return rulebook_with(self.packs)

    @property
    def identity(self) -> Identity:
        name, _, spacy = extract.identity()
        return name, self.rulebook.hash, spacy

    def runs(self, rule: str) -> bool:
        return maker_of(rule) in (None, *(extractor.name for extractor in self.extractors))

    def harvest(self, source: Source, *, explain: bool = False) -> Harvest:
        findings = extract.read(source, self.zone, self.rulebook, explain)
        return Harvest(findings, {each.name: rows_from(each, source) for each in self.extractors})

    def drafts(
        self, harvest: Harvest, source: Source, defined: Callable[[str], Predicate | None]
    ) -> list[Draft]:
        """`defined` looks up the ledger's predicates, which say what type a value is."""

        def predicate(name: str) -> Predicate:
            return defined(name) or self.rulebook.predicate(name) or Predicate(name)

        drafts = list(harvest.findings.drafts)
        for name, rows in harvest.rows.items():
            drafts += drafts_of(name, rows, source, self.zone, predicate)
        return list(map(source.identify_speaker, drafts))


def harvest_each(
    recipe: Recipe, sources: Sequence[Source]
) -> tuple[Identity, list[Harvest | ExtractionError]]:
    """An executor's task. It says whose rules ran, since another machine's could differ."""
    harvests: list[Harvest | ExtractionError] = []
    for source in sources:
        try:
            harvests.append(recipe.harvest(source))
        except ExtractionError as error:
            harvests.append(error)
    return recipe.identity, harvests
