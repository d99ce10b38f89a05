import json
from pathlib import Path


def test_a_person_is_disclosed_and_then_redacted(run):
    Path("filing.txt").write_text("Ben Ito leads us. Ana Roe\x1b[2J lives in Cork. Sales rose.")
    run("ingest filing.txt")
    run("claim 'Ana Roe' plan gold --source crm --id c1")
    text = run("disclose --entity 'Ana Roe' --id c1").stdout
    assert "      > Ana Roe\\x1b[2J lives in Cork.\n" in text
    assert ("plan: gold" in text, "Ben Ito" in text) == (True, False)
    assert json.loads(run("disclose --scope nobody --json").stdout)["sources"] == []
    assert "give the name too" in run("disclose --id c1", 2).stderr
    erased = run("erase --entity 'Ana Roe' --id c1 --redact --reason request --yes")
    assert ("From filing.txt: Ana Roe" in erased.stderr, "1 passage" in erased.stdout) == (
        True,
    ) * 2
    assert "Nothing was found" in run("disclose --entity 'Ana Roe'").stdout
