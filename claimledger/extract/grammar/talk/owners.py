"""Whether what led up to "the new number" makes it the speaker's own.

The things that have a number or an address are too many to list. So the earlier words must name
the speaker's own, or else name nothing.
"""

from collections.abc import Sequence

from claimledger.english.lexicon import words
from claimledger.extract.grammar.talk.contacts import EVENTS
from claimledger.extract.grammar.talk.utterances import Utterance

_DETAILS = "details|info|information|records"
_ADJECTIVES = "[$change_words|current|main|personal|own|home|contact|postal|mailing|bank|work]"
_AFTER_A_NOUN = ".|$phrase_ends|$change_words|$talk_verbs|got|went|died|broke|keeps|needs|stopped"
_FOR_ANOTHER = "(for|of) (my|our|the|a|an|this|that|one)"


def leads_to_own(said: Utterance, kinds: Sequence[str], end: int | None = None) -> bool:
    """Whether the words before `end` leave a contact detail of these kinds to be the speaker's."""
    return any(names_own(said, it, end) or is_plain(said, it, end) for it in kinds)


def names_own(said: Utterance, kind: str, end: int | None = None) -> bool:
    """Whether the words before `end` speak of the speaker's own value of this kind."""
    noun = f"{_ADJECTIVES} {_ADJECTIVES} (${kind}_nouns|{_DETAILS}) [${kind}_nouns|address|details]"
    own = (
        f"(my|our|(i|we|^) [have] [just] (got|have|changed|switched|moved|lost) [a]|change of"
        f"|(the|that|my) (old|wrong)|^ (new|wrong|old)) {noun}"
    )
    last = len(said) if end is None else end
    for start, at in said.find(own):
        is_whole = at == len(said) or said.after(at, _AFTER_A_NOUN)
        is_anothers = said.after(at, _FOR_ANOTHER) and not is_plain(said, kind, at + 3, at)
        is_verb = said.word(at - 1).endswith("ed")  # "I have moved my business"
        if start < last and is_whole and not (is_anothers or is_verb):
            return True
    return said.has(EVENTS[kind], 0, end)


def is_plain(said: Utterance, kind: str, end: int | None = None, start: int = 0) -> bool:
    """Whether these words are all everyday ones, or of this topic."""
    known = words("neutral_words", "greeting_words", f"{kind}_nouns", f"{kind}_words")
    return all(it in known or not it[0].isalpha() for it in said.words[start:end])
