"""Bytes to text to claims, by rules that are data. Pure: no SQL and no clock.

`readers` and `tables` read files. `rules` loads the packs, and `grammar` runs them on a text.
`tool_results` reads a tool's JSON, and `contacts` a speaker's details in other `languages`.
`pipeline` adds a ledger's own packs and extractors. `proposals` checks a caller's claim against its
quote. `regexes` puts off compiling a regular expression until a text needs it.
"""

from datetime import UTC, tzinfo
from functools import cache
from importlib import metadata

from claimledger.errors import ExtractionError
from claimledger.extract.extraction import Miss, RuleExtraction, RulesIdentity
from claimledger.extract.rules.book import Rulebook, built_in_packs, rulebook
from claimledger.extract.rules.examples import Trial, try_examples
from claimledger.extract.rules.pack import Pack
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import RESERVED_PREDICATES
from claimledger.model.sources import Source

__all__ = [
    "Miss",
    "Pack",
    "RuleExtraction",
    "Rulebook",
    "Trial",
    "built_in_packs",
    "built_in_predicate",
    "identity",
    "read",
    "rulebook",
    "run_examples",
]


@cache
def identity() -> RulesIdentity:
    """The built-in rules' name and hash, and spaCy's version, which together decide claims."""
    return RulesIdentity("english", rulebook(()).hash, metadata.version("spacy"))


def built_in_predicate(name: str) -> Predicate | None:
    """The built-in definition that applies to a caller's claims. Only a reserved name has one."""
    return rulebook(()).predicate(name) if name in RESERVED_PREDICATES else None


def read(source: Source, zone: tzinfo, rules: Rulebook, explain: bool = False) -> RuleExtraction:
    """Run `rules` on a source, and return its claims and, with `explain`, the near matches.

    Any failure is raised as `ExtractionError`.
    """
    # Imported here because spaCy takes a second to load, and reads never need it.
    from claimledger.extract.contacts import own_contacts
    from claimledger.extract.grammar.engine import extract
    from claimledger.extract.tool_results import about_user

    try:
        found = extract(source, zone, rules, explain)
        more = [*own_contacts(source, found.drafts), *about_user(source, rules)]
        return found._replace(drafts=[*found.drafts, *more])
    except Exception as error:
        raise ExtractionError(
            f"the extractor failed on {source.name!r} ({type(error).__name__}: {error}); "
            "nothing of it was written, so please report this"
        ) from error


def run_examples(pack: Pack, rules: Rulebook) -> list[Trial]:
    """The outcome of each example in `pack`, when it is read by `rules`."""
    return list(try_examples(pack, lambda source: read(source, UTC, rules).drafts))
