"""What little is read of languages other than English. `languages.toml` explains each field."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Literal

import msgspec

from claimledger.extract.regexes import regex

_NOTHING = "(?!)"
_ENGLISH = regex(
    r"\b(?:I|(?i:the|my|and|we|has|have|had|with|she|his|they|it|our|are|were|this|that|not|never"
    r"|does|did|from|would|might|[a-z]+n['’]t|(?:lives|works|moved|born) (?:in|at|to|on|for)))\b"
)
_SCRIPTS = {
    "japanese": re.compile("[\u3041-\u30fa]"),
    "korean": re.compile("[\uac00-\ud7af]"),
    "chinese": re.compile("[\u4e00-\u9fff]"),
    "thai": re.compile("[\u0e00-\u0e7f]"),
}
Cue = Literal["says", "denies", "hedges", "i", "others", "places", "leads", "link", "new"]


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One language's words, each text a regular expression."""

    mine: str
    email: str
    phone: str
    iban: str
    new: str
    follows: str
    says: str
    denies: str
    hedges: str
    i: str
    kind: str = _NOTHING
    link: str = _NOTHING
    leads: str = _NOTHING
    reach: str = _NOTHING
    changes: str = _NOTHING
    others: str = _NOTHING
    places: str = _NOTHING
    called: tuple[str, ...] = ()
    unspaced: bool = False
    drops: bool = False

    def whole(self, pattern: str) -> str:
        """The pattern, kept to whole words if the language parts them."""
        return f"(?:{pattern})" if self.unspaced else rf"(?<!\w)(?:{pattern})(?!\w)"

    def find(self, text: str, *cues: Cue) -> re.Match[str] | None:
        """The first word in the text that is of any of these kinds."""
        pattern = self.whole("|".join(getattr(self, cue) for cue in cues))
        return compiled(pattern).search(text)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


@cache
def text() -> str:
    return (resources.files("claimledger.extract") / "languages.toml").read_text("utf-8")


@cache
def languages() -> dict[str, Language]:
    return msgspec.convert(tomllib.loads(text()), dict[str, Language])


def languages_in(sentence: str) -> list[Language]:
    """The languages that a sentence may be in. None for English, or for one that is not listed."""
    if _ENGLISH.search(sentence):
        return []
    for name, script in _SCRIPTS.items():
        # A few such letters after English words are a name.
        if script.search(sentence) and not re.search("[a-z] [a-z]+ ", sentence):
            return [languages()[name]]
    return [it for it in languages().values() if it.find(sentence, "i", "denies", "hedges")]
