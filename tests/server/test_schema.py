"""The OpenAPI schema, as other tools take it: Schemathesis, and TypeScript's type generator."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import claimledger
from support.servers import bearing, serving

EXAMPLE = Path(__file__).parents[2] / "examples" / "typescript"
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


def test_schemathesis_finds_no_fault_and_no_reply_outside_the_schema(full, tmp_path):
    """With CLAIMLEDGER_FUZZ=200, it tries every boundary too, and that many examples a route."""
    depth = os.environ.get("CLAIMLEDGER_FUZZ")
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.ledger" = "default"\n')
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{full.url}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {full.token('admin')}", "--checks", CHECKS]
    command += [
        "--phases",
        "coverage,fuzzing" if depth else "fuzzing",
        "--max-examples",
        depth or "3",
    ]
    command += ["--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"]
    before = claimledger.ledgers(full.db)["default"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(ran.stdout[-6000:])
    assert ran.returncode == 0, ran.stdout + ran.stderr
    with claimledger.open(full.db) as ledger:
        assert ledger.verify().position > before + 20  # so it was not refused throughout


def test_typescript_makes_a_turn_with_types_from_the_schema(tmp_path):
    if not (EXAMPLE / "node_modules").exists():
        give_up = pytest.fail if os.environ.get("CLAIMLEDGER_REQUIRE_NODE") else pytest.skip
        give_up("the example's packages are not installed; with npm, `make test` installs them")
    folder = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=lambda *_: ["node_modules"])
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    with serving(str(tmp_path / "shop.db")) as served:
        token = served.token("writer", "shop", scopes=["user/*"])
        schema = served.http.get("/openapi.json", headers=bearing(token))
        (folder / "openapi.json").write_bytes(schema.content)
        given = os.environ | {"CLAIMLEDGER_URL": served.url, "CLAIMLEDGER_TOKEN": token}
        command = ["npm", "start", "--no-update-notifier"]
        ran = subprocess.run(command, cwd=folder, env=given, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    with claimledger.open(served.db) as ledger:
        actions = ledger.within("user/8f3a").as_of().log(kind="action")
    assert [(it.actor, it.reason, len(it.body["receipts"])) for it in actions] == [
        ("shop", "sent a card to Leeds", 2),
        ("shop", "held the card back: We packed up the house and left town.", 2),
    ]
