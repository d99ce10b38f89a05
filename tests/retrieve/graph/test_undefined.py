"""The predicates that `gaps` suggests defining."""

import claimledger
from support.stored import LEDGERS, upgraded

CLAIMS = """\
Ana,income,£48000,form
Ben,income,£31000,form
Cy,income,£27000,form
Ana,score,700,bureau
Ana,score,640,bank
Ana,knows,Ben,notes
Ana,knows,Cy,notes
Ben,knows,Cy,notes
Cy,knows,Ana,notes
Ana,mentor,Ben,notes
Cy,mentor,Ben,notes
Ana,remark,12,notes
Ben,remark,late,notes
Ana,height,170 cm,notes
Ana,revenue,$5m,notes
Ben,revenue,$6m,notes
"""


def test_those_with_rivals_come_first_and_lists_mixtures_and_rarities_not_at_all(ledger):
    for line in CLAIMS.splitlines():
        *claim, source = line.split(",")
        ledger.claim(*claim, source=source)
    found = ledger.as_of(receipts=True).gaps("undefined")
    assert [(gap.command, gap.reason) for gap in found.items] == [
        (
            "claimledger define score --cardinality one --type number",
            "used for 1 subject, with number values; sources differ about 1",
        ),
        (
            "claimledger define income --cardinality one --type money",
            "used for 3 subjects, with money values, one at a time",
        ),
    ]
    assert [claim.value for claim in found.items[0].claims] == ["640", "700"]
    ledger.define("score", cardinality="many")
    assert ledger.as_of().gaps("undefined").counts == {"undefined": 1}
    assert ledger.replay(found.receipt).matches is True


def test_a_succession_is_no_rival_and_a_stray_type_is_not_ruled_out(ledger):
    ledger.claim("Ana", "tier", "Gold", source="crm", valid_from="2020-01-01")
    ledger.claim("Ana", "tier", "Silver", source="erp", valid_from="2021-01-01")
    assert ledger.as_of().gaps("undefined").items == ()
    ledger.claim("Ana", "tier", 2, source="web", valid_from="2021-01-01")
    [gap] = ledger.as_of().gaps("undefined").items
    assert gap.command == "claimledger define tier --cardinality one"


def test_a_released_ledger_lists_them_only_when_asked(tmp_path):
    with claimledger.open(upgraded(LEDGERS / "format-1", tmp_path)) as ledger:
        assert "undefined" not in ledger.as_of().gaps().counts
        assert ledger.as_of().gaps("undefined").counts == {"undefined": 0}
