"""Checks a proposal against a sentence that is not English, by the few words in `languages`."""

import re

from claimledger.errors import InputError
from claimledger.extract.languages import Cue, Language
from claimledger.model.checks import shown
from claimledger.model.claims import Draft

_CLAUSE_END = re.compile(r"[;、，；]|,(?!\d)")
_QUESTION = re.compile(r"(?:[?？؟]|[か吗嗎][。.]?)\s*\Z")


def is_about_speaker(sentence: str, languages: list[Language]) -> bool:
    """Whether it says "I", or is in a language that leaves that out, and speaks of nobody else."""
    if any(language.find(sentence, "others") for language in languages):
        return False
    return any(language.drops or language.find(sentence, "i") for language in languages)


def check_stance(
    draft: Draft, sentence: str, value: re.Pattern[str], languages: list[Language]
) -> None:
    """Raise `InputError` unless the claim is denied or hedged as the value's clause is."""
    clauses = _CLAUSE_END.split(value.sub("\0", sentence))
    own = " ".join([it for it in clauses if "\0" in it] or clauses)

    def cue(kind: Cue) -> str | None:
        return next((found[0] for it in languages if (found := it.find(own, kind))), None)

    if _QUESTION.search(own):
        raise InputError(
            "the sentence does not state it, for it is a question; quote one that does"
        )
    denial, hedge = cue("denies"), cue("hedges")
    if hedge and draft.modality != "hedged":
        raise InputError(f"the sentence hedges it ({shown(hedge)}); use modality hedged")
    if denial and not (draft.negated or hedge):
        raise InputError(f"the sentence denies it ({shown(denial)}); propose it as negated")
    if draft.negated and not denial:
        raise InputError("the sentence does not deny it; leave out negated")
