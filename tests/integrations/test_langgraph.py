"""The LangGraph store: in a compiled graph, and beside LangGraph's own."""

import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

import pytest
from langgraph.config import get_config
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore, GetOp, PutOp
from langgraph.store.memory import InMemoryStore

import claimledger
from claimledger import InputError
from claimledger.integrations.langgraph import LedgerStore, matching, records

NAMESPACES = [("a",), ("a", "b"), ("a/b",), ("ab",), ("a", "b", "c"), ("é %2F", "b"), ("A", "_")]
KEYS = ["k", "b/k", "", "K ", "杭州\0"]
FILTERS = [
    None,
    {"n": 1},
    {"n": {"$gt": 0, "$lte": 2}},
    {"n": {"$ne": 2}},
    {"n": {"$gte": 1.5}, "tags": ["x"]},
    {"deep": {"n": {"$lt": 2}}},
    {"deep": {"$eq": {"n": 1}}},
    {"missing": None},
]
ANA = ("users", "ana")


def plain(items):
    return [item and (item.namespace, item.key, item.value) for item in items]


def test_it_agrees_with_the_in_memory_store(ledger):
    ours, theirs, chance = LedgerStore(ledger), InMemoryStore(), random.Random(1)
    for namespace in NAMESPACES:  # theirs goes on listing a namespace that has been emptied
        for store in (ours, theirs):
            store.put(namespace, "first", {"n": 0, "deep": {"n": 0}}, index=False)
    for _ in range(30):
        place, n = (chance.choice(NAMESPACES[:4]), chance.choice(KEYS)), chance.randrange(4)
        value = {
            "n": n,
            "deep": {"n": n},
            "tags": ["x"] * (n % 2),
            "text": '```\n"\\\0 é',
            "f": 0.1,
        }
        ops = [PutOp(*place, value if chance.random() < 0.7 else None), GetOp(*place)]
        assert plain(ours.batch(ops)) == plain(theirs.batch(ops))
        prefix = chance.choice(NAMESPACES)[: chance.randrange(3)]
        how = {
            "filter": chance.choice(FILTERS),
            "limit": chance.choice([0, 3, 99]),
            "offset": n // 2,
        }
        assert plain(ours.search(prefix, **how)) == plain(theirs.search(prefix, **how))
    for wanted in FILTERS:
        how = {"filter": wanted, "limit": 99}
        assert plain(ours.search((), **how)) == plain(theirs.search((), **how))
    listings = [{}, {"prefix": ("a",)}, {"suffix": ("*", "b")}, {"max_depth": 1, "offset": 1}]
    for how in [*listings, {"prefix": ("*", "b"), "suffix": ("c",)}, {"limit": 2}]:
        assert ours.list_namespaces(**how) == theirs.list_namespaces(**how)


class State(TypedDict):
    said: str
    recalled: list[str]


def test_in_a_compiled_graph_sync_and_async(memory):
    def recall(state: State, *, store: BaseStore):
        return {
            "recalled": [it.value["text"] for it in store.search(ANA, query=state["said"], limit=1)]
        }

    def keep(state: State, *, store: BaseStore):
        store.put(ANA, state["said"][:12], {"text": state["said"]})

    async def arecall(state: State, *, store: BaseStore):
        return {
            "recalled": [it.value["text"] for it in await store.asearch(ANA, query=state["said"])]
        }

    def compiled(*nodes):
        graph = StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)
        return graph.compile(store=LedgerStore(memory, reference="run-1"))

    for said in ("The kettle is red.", "Ana Roe lives in Leeds.", "Pizza is best cold."):
        compiled(recall, keep).invoke({"said": said})
    found = compiled(recall).invoke({"said": "Where does Ana live?"})
    assert found["recalled"] == ["Ana Roe lives in Leeds."]
    found = asyncio.run(compiled(arecall).ainvoke({"said": "cold pizza"}))
    assert (found["recalled"][0], len(found["recalled"])) == ("Pizza is best cold.", 3)
    [claim] = memory.as_of().history("Ana Roe")
    assert (claim.value, claim.origin) == ("Leeds", "agent")
    receipts = memory.as_of().receipts(reference="run-1")
    assert [memory.replay(each.id).matches for each in receipts] == [True] * 4


def test_a_put_is_a_version_and_a_delete_a_retraction(memory, clock):
    store = LedgerStore(memory)
    for day, town in [("01", "Leeds"), ("03", "Bath")]:
        clock(f"2025-01-{day}T12:00:00+00:00")
        store.put(ANA, "home", {"text": f"Ana Roe lives in {town}."})
    item = store.get(ANA, "home")
    assert (item.created_at.day, item.updated_at.day) == (1, 3)
    assert [side.value for side in memory.get("Ana Roe", "residence").values] == ["Bath"]
    clock("2025-01-05T12:00:00+00:00")
    store.delete(ANA, "home")
    assert (store.get(ANA, "home"), store.list_namespaces()) == (None, [])
    past = store.as_of("2025-01-02")
    assert past.search(ANA, query="Leeds")[0].value == {"text": "Ana Roe lives in Leeds."}
    assert store.as_of("2025-01-04").get(ANA, "home") == item
    with pytest.raises(InputError, match="past"):
        past.delete(ANA, "home")
    memory.verify()


def test_only_indexed_fields_of_the_namespace_are_ranked(memory):
    store = LedgerStore(memory, fields=["title"])
    store.put(ANA, "hidden", {"title": "otter"}, index=False)
    store.put(ANA, "body", {"title": "heron", "body": "otter"})
    store.put(ANA, "chosen", {"notes": [{"text": "otter"}]}, index=["notes[*].text"])
    store.put(ANA, "twin", {"title": "otter"})
    store.put(("users", "anabel"), "other", {"title": "otter"})
    found = store.search(ANA, query="otter")
    assert {item.key: item.score is not None for item in found[:2]} == {
        "chosen": True,
        "twin": True,
    }
    assert [(item.key, item.score) for item in found[2:]] == [("hidden", None), ("body", None)]
    assert store.search(ANA, query="otter", limit=1, offset=1) == found[1:2]


def test_an_order_passes_over_what_it_cannot_compare(memory):
    store = LedgerStore(memory)
    for key, value in enumerate(["2025-03-01", "2024-01-01", None, [1]]):
        store.put(ANA, key, {"on": value})
    assert [item.key for item in store.search(ANA, filter={"on": {"$gt": "2025"}})] == ["0"]
    with pytest.raises(InputError, match=r"\$in"):
        store.search(ANA, filter={"on": {"$in": []}})


@pytest.mark.parametrize("value", [{"a": {1: 2}}, {"a": {1}}, {"a": float("nan")}, {"a": "\ud800"}])
def test_a_batch_with_a_value_that_json_would_change_writes_nothing(memory, value):
    with pytest.raises(InputError):
        LedgerStore(memory).batch([PutOp(ANA, "good", {"a": 1}), PutOp(ANA, "bad", value)])
    assert memory.position == 0


def test_erasing_a_person_finds_them_inside_json(memory):
    store = LedgerStore(memory)
    store.put(ANA, "1", {"text": "Dear all,\nIla Nair called."}, index=False)
    store.put(ANA, "2", {"text": "No one called."})
    memory.erase(entity="Ila Nair", reason="on request")
    assert [item.key for item in store.search(ANA)] == ["2"]


def test_puts_that_wait_for_the_writer_lock_leave_the_loops_executor_free(ledger):
    store, front = LedgerStore(ledger), claimledger.AsyncLedger(ledger)

    async def put(key, is_locked):
        await is_locked.wait()
        await store.aput(("notes",), key, {"n": key}, index=False)

    async def run():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        is_locked = asyncio.Event()
        puts = [asyncio.create_task(put(key, is_locked)) for key in "ab"]
        async with front.transaction():
            is_locked.set()
            await asyncio.sleep(0.05)
            await asyncio.wait_for(asyncio.to_thread(int), 5)
        await asyncio.gather(*puts)

    asyncio.run(run())
    assert len(store.search(("notes",))) == 2


def test_one_compiled_graph_keeps_each_user_in_a_scope(memory):
    LedgerStore(memory).put(("notes",), "tone", {"text": "formal"})

    def note(state, *, store):
        if state["text"]:
            store.put(("notes",), "tone", {"text": state["text"]})
        [found] = store.search(("notes",))
        return {"text": found.value["text"]}

    graph = StateGraph(dict).add_node(note).set_entry_point("note")
    store = LedgerStore(memory, scope=lambda: get_config()["configurable"]["user"])
    run = graph.compile(store=store).invoke
    turns = [("ana", "warm"), ("bob", ""), ("ana", "")]
    assert [run({"text": text}, {"user": user})["text"] for user, text in turns] == [
        "warm",
        "formal",
        "warm",
    ]
    LedgerStore(memory, scope="ana").delete(("notes",), "tone")
    assert run({"text": ""}, {"user": "ana"})["text"] == "formal"
    with pytest.raises(claimledger.RestrictedError):
        LedgerStore(memory, scope="bob").delete(("notes",), "tone")


def test_a_search_decodes_only_what_is_new_and_is_never_stale(memory, monkeypatch):
    store, other = LedgerStore(memory), LedgerStore(memory)
    other.batch([PutOp(ANA, key, {"text": f"likes {key}"}) for key in ("tea", "jazz", "maps")])

    def keys():
        return [item.key for item in store.search(ANA, query="jazz")]

    store.search(ANA)[0].value["text"] = "altered by the caller"
    assert store.search(ANA)[0].value == {"text": "likes tea"}
    other.put(ANA, "cats", {"text": "likes cats"})
    decoded, decode = [], records.decoded
    monkeypatch.setattr(records, "decoded", lambda it: decoded.append(it.name) or decode(it))
    assert keys() == ["jazz", "tea", "maps", "cats"]
    assert set(decoded) == {"langgraph/users/ana/cats"}
    other.delete(ANA, "tea")
    memory.erase(source="langgraph/users/ana/jazz", reason="asked")
    memory.ingest("All that jazz.", "stray", thread="langgraph/users/ana/")
    assert keys() == ["maps", "cats"]


def test_a_kept_order_is_that_of_a_new_store(memory):
    chance, store = random.Random(2), LedgerStore(memory, scope="ana")
    for number in range(50):
        writer = LedgerStore(memory) if number in (30, 40) else store
        place = chance.choice([("a",), ("b",), ("a", "c")]), chance.choice("wxyz")
        if writer is store and number < 30 and chance.random() < 0.3:
            store.delete(*place)
        else:
            writer.put(*place, {"n": chance.randrange(3)}, index=False)
        for wanted in (None, {"n": 1}):
            kept, new = (
                it.search((), filter=wanted, limit=99)
                for it in (store, LedgerStore(memory, scope="ana"))
            )
            assert plain(kept) == plain(new)


def test_only_a_new_item_is_put_to_a_filter_and_a_faulty_one_spoils_no_other(memory, monkeypatch):
    store, faulty = LedgerStore(memory), {"n": 9, "m": {"$like": 1}}
    store.batch([PutOp(ANA, str(n), {"n": n % 2}, index=False) for n in range(10)])
    assert [len(store.search(ANA, filter=it)) for it in ({"n": 1}, faulty)] == [5, 0]
    store.put(ANA, "new", {"n": 9}, index=False)
    tried, passes = [], matching.passes
    monkeypatch.setattr(matching, "passes", lambda *it: tried.append(it[0]["n"]) or passes(*it))
    assert len(store.search(ANA, filter={"n": 1})) == 5
    assert set(tried) == {9}
    with pytest.raises(InputError, match="like"):
        store.search(ANA, filter=faulty)
