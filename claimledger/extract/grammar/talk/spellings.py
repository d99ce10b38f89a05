"""The plain words for what is typed: "dont" is "do not", and "adress" is "address"."""

from functools import cache

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word

# A shorter name of an illness or a medicine is too near to other words to be guessed.
_SHORTEST_GUESSED = 8


@by_word
def plain_words(typed: str) -> tuple[str, ...]:
    """The words, in lower case, that one typed word stands for."""
    word = typed.lower()
    if spelt := _spellings().get(word):
        return spelt
    return (word[:-2], "'s") if word.endswith("'s") and word[:-2] else (word,)


@cache
def _spellings() -> dict[str, tuple[str, ...]]:
    medical = words("ailments", "medicines")
    guessed = words("mistyped_words") | {it for it in medical if len(it) >= _SHORTEST_GUESSED}
    real = words("common_words", "mistyped_words", "health_states") | medical
    found: dict[str, tuple[str, ...]] = {
        typo: (word,)
        for word in sorted(guessed)
        if word.isalpha()
        for typo in _typos(word)
        if typo not in real
    }
    for pair in words("chat_spellings"):
        typed, _, meant = pair.partition("=")
        found[typed] = tuple(meant.split())
    return found


def _typos(word: str) -> list[str]:
    """The word with one inner letter dropped, doubled, or swapped with the next.

    A replaced letter is not guessed at: it too often makes another word, as in "charged".
    """
    return [
        word[:at] + middle + word[at + 2 :]
        for at in range(1, len(word) - 1)
        for middle in (word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at])
    ]
