"""Claims as plain mappings: from the worked cases, and drawn at random."""

import json
from datetime import UTC
from pathlib import Path

import msgspec
from hypothesis import strategies as st

from claimledger import Citation, InputError
from claimledger.algebra.identity import Node
from claimledger.algebra.timeline import Timeline
from claimledger.model.claim_input import read_call
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import LATEST
from claimledger.model.names import Mark
from claimledger.model.predicates import Predicate
from claimledger.model.time import parse_time

PREDICATES = {
    "one": Predicate("p", "one"),
    "many": Predicate("p", "many"),
    "timeless": Predicate("p", "one", timeless=True),
    "sampled": Predicate("p", "one", sampled=True),
    "sampled many": Predicate("p", "many", sampled=True),
}


def cases(name):
    lines = (Path(__file__).parent.parent / "cases" / name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def as_row(claim, source="registry"):
    """The arguments of `Ledger.claim`. Trust belongs to a name, so each level gets its own."""
    row = {key: given for key, given in claim.items() if key not in ("hedged", "snapshot")}
    row |= {"modality": "hedged"} if claim.get("hedged") else {}
    source = claim.get("source") or f"{source}-{claim.get('trust', 50)}"
    return {"subject": "S", "predicate": "p", **row, "source": source}


def cited(claim, entry, days):
    call = read_call(as_row(claim), UTC, Predicate)
    return CitedClaim(
        **msgspec.structs.asdict(call.draft) | {"rule": "p.rule"},
        version=LATEST,
        id=call.draft.id_in(call.source),
        citation=Citation(call.source, "", None, None, None),
        source_entry=0,
        origin="document",
        trust=claim.get("trust", 50),
        actor="tester",
        entry=entry,
        recorded_at=0,
        in_snapshot="source" in claim and call.draft.seen_at in days.get(claim["source"], ()),
    )


def timeline(claims, kind="one", snapshots=None):
    days = {name: [parse_time(d, UTC) for d in ds] for name, ds in (snapshots or {}).items()}
    return Timeline(
        Node("s", Mark()),
        [cited(c, n, days) for n, c in enumerate(claims, 1)],
        PREDICATES[kind],
        LATEST,
        days,
    )


def instant(iso):
    return parse_time(iso, UTC).earliest


def spelt(value, negated):
    return f"not {value}" if negated else value


def standing(line, moment):
    found = line.at(instant(moment))
    return found.status, sorted(spelt(held.value.text, held.negated) for held in found.values)


def answered(answer):
    return answer.status, sorted(spelt(side.value, side.negated) for side in answer.values)


# Few enough that they collide: equal, touching, and one within another.
SIGHTINGS = [
    "2019-01-01",
    "2019-03-01",
    "2019-03-01T12:00",
    "2019-03-02",
    "2020-01-01",
    "2021-06-01",
]
BOUNDS = ["2018", "2019", "2020", "2019-03", "2021-06", "2022-01-01", *SIGHTINGS]
# Every bound of those, and a moment between each two.
MOMENTS = sorted(
    {f"{year}-{day}" for year in range(2017, 2023) for day in ("01-01", "08-01")}
    | {f"2019-03-01T{time}" for time in ("06:00", "12:00", "12:00:00.000001", "18:00")}
    | {"2019-01-02", "2019-03-01", "2019-03-02", "2019-03-03", "2019-04-01", "2020-01-02"}
    | {"2021-06-01", "2021-06-02", "2021-07-01"}
)


def _is_valid(claim):
    try:
        cited(claim, 0, {})
    except InputError:
        return False
    return True


def random_claims(values=("Ada", "Ben", "Cy"), max_size=6):
    claim = st.fixed_dictionaries(
        {
            "value": st.sampled_from(values),
            "negated": st.sampled_from([False, False, False, True]),
            "hedged": st.sampled_from([False] * 9 + [True]),
            "trust": st.sampled_from([50, 50, 50, 90]),
        },
        optional={
            "valid_from": st.sampled_from(BOUNDS),
            "valid_to": st.sampled_from(BOUNDS),
            "seen_at": st.sampled_from(SIGHTINGS),
        },
    )
    return st.lists(claim.filter(_is_valid), min_size=1, max_size=max_size)


kinds = st.sampled_from(["one", "one", "one", "many", "timeless", "sampled", "sampled many"])
