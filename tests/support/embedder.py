"""A model small enough to read: each dimension counts the words of one subject."""

from claimledger.ledger.textindex.terms import words
from claimledger.services.embedder import Embedder

SUBJECTS = [
    {"dog", "puppy", "terrier", "pet"},
    {"boat", "trawler", "vessel", "ship"},
    {"bread", "loaf", "baking", "sourdough"},
]


class SubjectEmbedder(Embedder):
    def __init__(self, identity="subjects"):
        self.identity = self.name = identity

    def embed(self, texts):
        counts = (
            [len(subject.intersection(words(text))) for subject in SUBJECTS] for text in texts
        )
        return [bytes([*(30 * count for count in each), 1]) for each in counts]
