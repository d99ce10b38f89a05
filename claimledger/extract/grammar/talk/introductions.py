"""The name by which a speaker introduces themselves in another language: "ich heiße Jonas"."""

from functools import cache

from claimledger.extract.grammar.talk.clauses import Heard
from claimledger.extract.grammar.talk.findings import Findings
from claimledger.extract.grammar.talk.phrases import personal_name
from claimledger.extract.languages import Language, languages


@cache
def _leads() -> dict[str, list[tuple[str, Language]]]:
    """Each phrase that comes before a name, with its language, by its first word."""
    found: dict[str, list[tuple[str, Language]]] = {}
    for language in languages().values():
        for lead in language.called:
            found.setdefault(lead.split()[0], []).append((lead, language))
    return found


def introductions(heard: Heard) -> Findings:
    said, mood = heard
    if _leads().keys().isdisjoint(said.words):
        return
    for at, word in enumerate(said.words):
        for lead, language in _leads().get(word, ()):
            start = said.after(at, lead)
            if not (start and said.has_capital(start) and mood[at] == "stated"):
                continue
            name = personal_name(said, start, is_expected=True)
            is_doubted = language.find(said.text, "says", "denies", "hedges")
            if name and not is_doubted and said.word(at - 1) in ("", ",", "!", "-"):
                yield name.found("name", "called")
