"""Wherever extraction runs, the ledger is the same."""

import pickle
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

import claimledger
from claimledger import ExtractionError, InputError
from claimledger.services.ingest import workers
from support.files import jsonl
from support.packs import GRANT, Ratings, pack

TOWNS = ["Leeds", "Bath", "York"]
NOTES = [
    {
        "id": f"note-{number}",
        "text": f"I moved to {TOWNS[number % 3]} yesterday. Tain Ltd is rated A. {GRANT}",
        "time": f"{2000 + number}-04-02",
        "speaker": "Ana Roe",
    }
    for number in range(14)
]
FILE = jsonl(*NOTES[:9], {"id": "no text"}, *NOTES[7:]).encode()


def ingested(executor, extractors=()):
    """The report, the digest and what each entry says."""
    with claimledger.open(":memory:", zone="Europe/Oslo") as ledger:
        ledger.adopt_rules(pack())
        report = ledger.ingest_bytes(FILE, "a.jsonl", executor=executor, extractors=extractors)
        view = ledger.as_of()
        return report, view.digest(), [entry.body for entry in view.log()]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("claimledger.services.ingest.sources.COMMIT", workers.Size(4, 10_000))
    monkeypatch.setattr(workers, "_TASK", workers.Size(2, 10_000))
    monkeypatch.setattr(workers, "_COMMITS_AHEAD", 2)


class Inline(Executor):
    """Runs each task at once, and passes its result through `spoil`."""

    def __init__(self, spoil):
        self._spoil = spoil

    def submit(self, task, *arguments):
        future = Future()
        try:
            future.set_result(self._spoil(task(*arguments)))
        except OSError as error:
            future.set_exception(error)
        return future


def test_threads_give_the_same_log():
    alone = ingested(None, [Ratings()])
    assert (alone[0].new, alone[0].duplicate, len(alone[0].refused)) == (14, 2, 1)
    with ThreadPoolExecutor(3) as threads:
        assert ingested(threads, [Ratings()]) == alone


def test_claims_that_come_back_pickled_give_the_same_log():
    assert ingested(Inline(lambda result: pickle.loads(pickle.dumps(result)))) == ingested(None)


def test_a_dask_cluster_gives_the_same_log():
    distributed = pytest.importorskip("distributed")
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    private = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": no_dashboard}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert ingested(client.get_executor()) == ingested(None)


def test_a_worker_with_other_rules_is_not_believed(memory):
    def outdated(result):
        (name, rules, _), found = result
        return (name, rules, "3.0.0"), found

    with pytest.raises(ExtractionError, match="install the same versions"):
        memory.ingest_bytes(FILE, "a.jsonl", executor=Inline(outdated))
    assert memory.position == 0


def test_after_a_lost_worker_a_second_run_finishes(memory):
    tasks = []

    def lose_the_third(result):
        tasks.append(result)
        if len(tasks) == 3:
            raise OSError("worker lost")
        return result

    with pytest.raises(ExtractionError, match=r"executor failed .*worker lost"):
        memory.ingest_bytes(FILE, "a.jsonl", executor=Inline(lose_the_third))
    report = memory.ingest_bytes(FILE, "a.jsonl")
    assert (report.new, report.duplicate) == (10, 6)


def test_what_is_no_executor_is_refused(memory):
    with pytest.raises(InputError, match="Executor"):
        memory.ingest_bytes(FILE, "a.jsonl", executor=4)
