"""Scores TimeQA, whose facts hold for a period. Its pages are only partly labelled."""

from datetime import date, timedelta

from scoring.documents import asserted_claims, overlaps, parts, read_lines, share

_SHARED = """employer position_held date_of_birth place_of_birth date_of_death place_of_death
citizenship spouse educated_at political_party residence chairperson headquarters
parent_organization owned_by founded_by inception dissolved member_of""".split()
# Our name for each of TimeQA's predicates that is scored.
_PREDICATES = {name: name for name in _SHARED} | {"chief_executive_officer": "ceo"}


def _last_year(end):
    """The year of the last day covered. A day is an exclusive bound; a month or year is not."""
    return str((date.fromisoformat(end) - timedelta(1)).year) if len(end) == 10 else end[:4]


def _is_found(row, claims, scoped):
    for claim in claims:
        is_fact = (
            claim.predicate == _PREDICATES[row["predicate"]]
            and overlaps(claim.subject, row["subject"])
            and any(overlaps(claim.value, each["text"]) for each in row["objects"])
        )
        starts = (claim.valid_from or "")[:4] == row["from"][:4]
        ends = not row["to"] or (claim.valid_to and _last_year(claim.valid_to) == row["to"][:4])
        if is_fact and (not scoped or (starts and ends)):
            return True
    return False


def report(folder, _options):
    documents = read_lines(folder / "docs.jsonl")
    labelled = read_lines(folder / "gold.jsonl")
    gold = [row for row in labelled if row["objects"] and row["predicate"] in _PREDICATES]
    print("timeqa: recall")
    claims, _ = asserted_claims(documents)

    def recall(rows, scoped):
        found = sum(_is_found(row, claims[row["doc"]], scoped) for row in rows)
        return f"{share(found, len(rows))} of {len(rows)}"

    for label, ids in parts(folder, [document["id"] for document in documents]).items():
        rows = [row for row in gold if row["doc"] in ids]
        near = [row for row in rows if row["years_in_paragraph"]]
        print(
            f"  {label:8} found {recall(rows, False)}  with its years {recall(rows, True)}"
            f"  where the paragraph has them {recall(near, True)}"
        )
