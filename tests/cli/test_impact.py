"""The nightly job."""

import json


def test_it_exits_with_1_only_while_there_is_something_new(run):
    run("claim Ana residence Bristol --source call --valid-from 2024")
    run("get Ana residence --reference loan-1")
    run("record 'sent the [bold]card' --receipt 5")
    assert "No read has been undermined." in run("impact").stdout
    run("claim Ana residence Bath --source lease --valid-from 2025-02-01")
    shown = run("impact --case loan-1", code=1).stdout
    for words in ("sent the [bold]card", "was Bristol", "now Bath", "ends at 2025-02-01"):
        assert words in " ".join(shown.split())
    position = json.loads(run("impact --json", code=1).stdout)["position"]
    assert f"--since-position {position}" in shown
    run(f"impact --since-position {position}")
    assert "not both" in run("impact --since 2025 --since-position 1", code=2).stderr
