"""The English word lists that the search index uses: stop words, name particles and chat roles.

This decides stored bytes: see `ledger.textindex.vocabulary`.
"""

AUXILIARIES = frozenset(
    "am are be been being can could did do does had has have is should was were will would".split()
)
STOP_WORDS = AUXILIARIES | frozenset(
    """
    a about after all also an and any as at before but by didn't doesn't don't for from he her hers
    him his how i i'd i'll i'm i've if in into isn't it it's its me my no not now of on or our she
    so some than that the their them then there these they this those to us we what what's when
    where where's which while who who's whom whose why with you your
    """.split()
)
ARTICLES = frozenset(["a", "an", "the"])
# Lower-case words that stand inside names: "Bank of England", "Ludwig van Beethoven".
JOINERS = "of the de del della der di du da la le van von bin al y".split()
# What chat logs call their two sides, in place of names.
USER_ROLES = frozenset(["user", "human", "me"])
ROLES = USER_ROLES | {"assistant", "ai", "agent", "system", "tool"}
