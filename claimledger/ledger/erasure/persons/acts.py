"""Which reads were one person's, and which actions, feedback and reasons came of what is theirs."""

import json
from collections.abc import Collection, Set
from typing import NamedTuple

from claimledger.english.word_names import ROLES
from claimledger.ledger.erasure.persons.conversations import Shares, Thread
from claimledger.ledger.erasure.persons.names import Names, Person
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.records import (
    FRAME,
    ActionBody,
    FeedbackBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.entries import StoredEntry


class OwnActs(NamedTuple):
    """The entries of a person's acts.

    `texts` are the receipts whose requests are theirs, and the actions, retractions and rulings
    whose words are. `mixed` are those that rest on someone else's too, and do not name them.
    """

    texts: set[int]
    feedback: set[int]
    mixed: set[int]


class Acts:
    """Is shown the entries of a log, and then says which of the acts among them are a person's.

    `reasons` maps every retraction and ruling to the entries that it is about.
    """

    def __init__(self, names: Names) -> None:
        self._names = names
        self.reasons: dict[int, Collection[int]] = {}
        self._requests: set[int] = set()
        # The receipts of the reads for or about someone else, or for a nameless user.
        self._anothers: set[int] = set()
        # Of each read in a nameless user's thread, that thread and the sources that it showed.
        self._threaded: dict[int, tuple[Thread, Collection[int]]] = {}
        # By entry, the receipts that an action or feedback relied on.
        self._actions: dict[int, Collection[int]] = {}
        self._feedback: dict[int, int] = {}
        # The entries whose words have a part of the name, and those with all of it or no words.
        self._hinting: set[int] = set()
        self._settled: set[int] = set()

    def add_read(
        self, entry: StoredEntry, receipt: ReceiptBody, scope: str | None, *, is_theirs: bool
    ) -> None:
        number = entry.header.number
        if is_theirs:
            self._requests.add(number)
            return
        given = {name.lower() for name, _ in asked_about(entry) if name}
        if given:
            self._anothers.add(number)
        if given <= ROLES and (thread := _asked_in(entry)):
            self._threaded[number] = (scope, thread), receipt.sources

    def add(self, entry: StoredEntry, body: Body | None) -> None:
        number = entry.header.number
        match body:
            case FeedbackBody() if body.receipt:
                self._feedback[number] = body.receipt
            case ActionBody():
                self._actions[number] = body.receipts
            case RetractionBody():
                self.reasons[number] = body.entries
            case RulingBody():
                self.reasons[number] = body.claims
        if number in self._actions or number in self.reasons:
            text = entry.parts[0].text or ""
            if not text or self._names.test(text):
                self._settled.add(number)
            elif self._names.short_test(text):
                self._hinting.add(number)

    def own(self, shares: Shares, entries: Set[int], spared: Set[int]) -> OwnActs:
        """The person's, given their turns, their other `entries`, and a namesake's."""
        requests = set(self._requests)
        threads = {name for _, name in shares.threads}
        for number, ((scope, name), shown) in self._threaded.items():
            # The unrestricted ledger may have read a thread of that name in any scope.
            is_shown = scope is None and name in threads and not shares.own.isdisjoint(shown)
            if is_shown or (scope, name) in shares.threads:
                requests.add(number)
        requests -= spared
        anothers = self._anothers - requests
        actions = {n: it for n, it in self._actions.items() if not requests.isdisjoint(it)}
        reasons = {n: it for n, it in self.reasons.items() if not entries.isdisjoint(it)}
        mixed = {n for n, receipts in actions.items() if not anothers.isdisjoint(receipts)}
        mixed |= {n for n, subjects in reasons.items() if not entries >= set(subjects)}
        texts = requests | (actions.keys() - mixed) | (mixed & self._hinting)
        feedback = {n for n, receipt in self._feedback.items() if receipt in requests}
        return OwnActs(texts - spared, feedback - spared, mixed - texts - self._settled - spared)


def asked_about(entry: StoredEntry) -> list[Person]:
    """The name and identifier of a receipt's subject, and of the user whom its read was for."""
    if entry.header.kind != "receipt":
        return []
    request, frame = (json.loads(part.text or "{}") for part in entry.parts[:FRAME])
    # A context that was asked for no user says whom it took.
    people = request.get("subject"), request.get("user") or frame.get("result", {}).get("user")
    return [(it["name"], it.get("id")) if isinstance(it, dict) else (it, None) for it in people]


def _asked_in(entry: StoredEntry) -> str | None:
    """The thread that a receipt's read was for."""
    request, frame = (json.loads(part.text or "{}") for part in entry.parts[:FRAME])
    thread: str | None = request.get("thread") or frame.get("result", {}).get("thread")
    return thread
