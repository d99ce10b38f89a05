"""Deciding a conflict: by the caller's own choice, or by asking a judge."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakValueDictionary

from claimledger.errors import InputError
from claimledger.ledger.store import Store
from claimledger.ledger.write import deciding
from claimledger.model.checks import check_text, shown
from claimledger.results import Conflict, Side, Write

Choice = Side | str | None
# It answers with a side, or None to abstain, and may pair that with its reason.
Judge = Callable[[Conflict], Choice | tuple[Choice, str]]

# Threads that race to one judge ask it once. Processes may each ask, and one verdict is logged.
_asking: WeakValueDictionary[object, Lock] = WeakValueDictionary()
_registry = Lock()


def decide(store: Store, conflict: object, winner: object, reason: object, when: object) -> Write:
    return _rule(store, _id_of(conflict), winner, check_text(reason, "the reason"), None, when)


def ask(store: Store, conflict: object, judge: object, judge_id: object, when: object) -> Write:
    if not callable(judge):
        raise InputError(f"judge is {shown(judge)}; give a function that takes a Conflict")
    name = check_text(judge_id, "judge_id, which names the judge in the log,", limit=200)
    with _registry:
        turn = _asking.setdefault((store.database.label, store.ledger.id, name), Lock())
    with turn:
        with store.reader() as reader:
            case = deciding.find_case(reader, _id_of(conflict))
            if verdict := case.verdict_of(name):
                return case.repeat(verdict, reader.prefix.position)
            deciding.check_undecided(case)
            shown_to_judge = reader.presenter.conflict(*case)
        # A judge may take minutes, so no lock on the ledger is held while it thinks.
        answer = judge(shown_to_judge)
        winner, reason = (
            answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
        )
        why = "the judge gave no reason" if reason is None else check_text(reason, "the reason")
        return _rule(store, shown_to_judge.id, winner, why, name, when)


def _rule(
    store: Store, conflict_id: object, winner: object, reason: str, judge: str | None, when: object
) -> Write:
    with store.write(when) as write:
        case = deciding.find_case(store.reader_of(write.before), conflict_id)
        return deciding.rule(write, case, winner, reason, judge)


def _id_of(conflict: object) -> object:
    return conflict.id if isinstance(conflict, Conflict) else conflict
