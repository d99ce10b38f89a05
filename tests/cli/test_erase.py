import json

import claimledger


def test_a_scope_is_held_erased_in_part_and_then_whole(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_DB", path := str(tmp_path / "mine.db"))
    with claimledger.open(path) as ledger:
        for name in ("deed", "note"):
            ledger.within("user/1").claim("Zorvath", "has", name, source=name)
    erase = "erase --scope user/1 --reason asked --yes"
    assert "Put --scope after `erase`" in run("--scope user/1 erase --reason x", code=2).stderr
    hold = run("hold --scope user/1 --source deed --reason audit").stdout.split()[1]
    assert "deed in scope user/1" in run("holds").stdout
    refused = run(erase, code=1).stderr
    assert "It keeps: deed in scope user/1" in refused
    assert "add --only-free" in refused
    assert run(f"{erase} --only-free").stdout.startswith("Erased 1 source, 1 claim, ")
    run(f"release {hold} --reason done")
    assert "until `scrub` is run" in run(f"{erase} --no-scrub").stderr
    assert [run("scrub").stdout for _ in range(2)] == [
        "Scrubbed.\n",
        "There was nothing to scrub.\n",
    ]
    assert json.loads(run("scrub --json").stdout) == {"scrubbed": False}
    assert b"Zorvath" not in b"".join(each.read_bytes() for each in tmp_path.glob("mine.db*"))
    assert run(erase).stdout.startswith("Nothing matched, so nothing was erased.")
