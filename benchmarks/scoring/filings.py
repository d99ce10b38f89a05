"""Scores whole SEC filings, each read from its file, and then puts them all in one ledger."""

import csv
import random
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import claimledger
from claimledger.results.wording import dates_of, side_of, statement, topic
from scoring.documents import listed, one_line, parts, read_gold, share

_OF_COMPANIES = """ceo cfo coo chairperson director parent_organization owned_by jurisdiction
former_name auditor lender listed_on ticker""".split()
# These are scored only in a document that has one labelled, and their subject is not compared.
_OF_CONTRACTS = ["party", "governing_law"]
_SCORED_AS = {"beneficial_owner": "owned_by"}
# A claim that follows from a fact labelled under the other predicate is neither right nor wrong.
_IMPLIED_BY = {"owned_by": "parent_organization", "director": "chairperson"}
_PREFIXES = re.compile(r"^(?:(?:the|mr|mrs|ms|miss|dr|prof|sir|dame)\.?\s+)+")
_SAMPLE = 100


class Marks(NamedTuple):
    """One filing's required facts, each with the claims that state it, and its wrong claims."""

    facts: list[tuple[dict, list[claimledger.Claim]]]
    wrong: list[claimledger.Claim]


def _key(name):
    """A name's letters and digits, without case, accents, honorifics or a leading "the"."""
    folded = unicodedata.normalize("NFKD", name).casefold().replace("&", " and ").strip()
    return "".join(filter(str.isalnum, _PREFIXES.sub("", folded)))


def _predicate_of(claim):
    return _SCORED_AS.get(claim.predicate, claim.predicate)


def _states(claim, fact, time):
    """Whether a claim has a fact's two ends. One that says it is over needs a fact that is."""
    is_over = fact.get("ended") or fact.get("valid_to", "9999") <= time
    if (claim.negated or claim.modality == "past") and not is_over:
        return False
    has_subject = not fact["subject"] or _key(claim.subject) in map(_key, fact["subject"])
    return has_subject and _key(claim.value) in map(_key, fact["value"])


def _marks(claims, gold, time):
    is_contract = any(fact["predicate"] in _OF_CONTRACTS for fact in gold)
    scored = _OF_COMPANIES + _OF_CONTRACTS * is_contract
    facts, right, wrong = [(fact, []) for fact in gold], set(), {}
    for claim in claims:
        predicate = _predicate_of(claim)
        if predicate not in scored or claim.modality == "hedged":
            continue
        key = (
            predicate,
            "" if predicate in _OF_CONTRACTS else _key(claim.subject),
            _key(claim.value),
        )
        stated = {fact["predicate"]: by for fact, by in facts[::-1] if _states(claim, fact, time)}
        if predicate in stated:
            stated[predicate].append(claim)
            right.add(key)
        elif _IMPLIED_BY.get(predicate) not in stated:
            wrong.setdefault(key, claim)
    return Marks(
        [(fact, by) for fact, by in facts if not fact.get("optional")],
        [claim for key, claim in wrong.items() if key not in right],
    )


def _has_dates(fact, claims):
    """Whether some claim gives each of a fact's dates. A denial starts when the fact ends."""
    starts = {claim.valid_from for claim in claims if not claim.negated}
    ends = {claim.valid_from if claim.negated else claim.valid_to for claim in claims}
    given = {"valid_from": starts, "valid_to": ends}
    return all(fact[bound] in dates for bound, dates in given.items() if bound in fact)


def _tally(marked, predicate=None):
    """Counts of facts ("prose") and of those found ("prose found"), and of the wrong claims."""
    counts = Counter()
    for facts, wrong in marked:
        counts["wrong"] += sum(predicate in (None, _predicate_of(claim)) for claim in wrong)
        for fact, by in (each for each in facts if predicate in (None, each[0]["predicate"])):
            found = {"facts": bool(by), fact["where"]: bool(by)}
            if "valid_from" in fact or "valid_to" in fact:
                found["dated"] = _has_dates(fact, by)
            if fact["predicate"] == "owned_by" and "share" in fact:
                found["shares"] = any(it.qualifiers.get("share") == fact["share"] for it in by)
            counts.update(found.keys())
            counts.update(f"{row} found" for row, is_found in found.items() if is_found)
    return counts


def _recall(counts, row):
    return share(counts[f"{row} found"], counts[row])


def _scores(counts):
    right = counts["facts found"]
    return f"strict {share(right, right + counts['wrong'])} / {_recall(counts, 'facts')}"


def _claims_in(ledger):
    view = ledger.as_of()
    found = {claim.id: claim for each in view.entities() for claim in view.history(each.name)}
    return list(found.values())


def _ingest(ledger, path, time):
    try:
        refusals = [refusal.reason for refusal in ledger.ingest_path(path, time=time).refused]
    except claimledger.Error as error:
        refusals = [error]
    for reason in refusals:
        print(f"  refused {path.name}: {reason}")


def report(folder, options):
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        times = {row["file"]: row["time"] for row in csv.DictReader(manifest)}
    gold, marked = read_gold(folder), {}
    print("filings: precision / recall")
    for name, time in times.items():
        with claimledger.open(":memory:") as ledger:
            _ingest(ledger, folder / "docs" / name, time)
            marked[name] = _marks(_claims_in(ledger), gold[name], time)
    for label, among in parts(folder, list(times)).items():
        counts = _tally(marked[name] for name in among)
        rows = (f"{row} {_recall(counts, row)}" for row in ("prose", "table", "dated", "shares"))
        size = f"{len(among)} documents, {counts['facts']} facts, {counts['dated']} dated"
        print(f"  {label:8} {_scores(counts)}  {'  '.join(rows)}  ({size})")
    for predicate in _OF_COMPANIES + _OF_CONTRACTS:
        counts = _tally(marked.values(), predicate)
        print(f"    {predicate:20} {_scores(counts)}  of {counts['facts']}")
    for name in sorted(listed(folder, list(times), options)):
        _list_faults(name, marked[name], options)
    with claimledger.open(":memory:") as ledger:
        for name, time in times.items():
            _ingest(ledger, folder / "docs" / name, time)
        _list_conflicts(ledger.as_of().conflicts())
        if options.sample is not None:
            _list_sample(_claims_in(ledger), options.sample)


def _told(claim):
    return f"{statement(claim)} ({', '.join(dates_of(claim))}) “{one_line(claim.citation.quote)}”"


def _list_faults(name, marks, options):
    for claim in marks.wrong if options.wrong else ():
        print(f"  wrong {name}: {_told(claim)}")
    for fact, by in marks.facts if options.missed else ():
        if not (by and _has_dates(fact, by)):
            subject = fact["subject"][0] if fact["subject"] else "it"
            dates = [f"{end} {fact[end]}" for end in ("valid_from", "valid_to") if end in fact]
            print(
                f"  missed {'the dates in ' * bool(by)}{name}: {subject}, {fact['predicate']}:"
                f" {fact['value'][0]} ({', '.join([fact['where'], *dates])})"
            )


def _list_conflicts(conflicts):
    print(f"  conflicts in one ledger: {len(conflicts)}")
    for conflict in conflicts:
        sides = (f"{side_of(it)} ({it.claims[0].citation.source})" for it in conflict.values)
        print(f"    {topic(conflict)}: {' against '.join(sides)}")


def _list_sample(claims, seed):
    """Print claims of every predicate and modality, drawn at random, to be read by their quotes."""
    ordered = sorted(claims, key=lambda claim: claim.id)
    sample = random.Random(seed).sample(ordered, min(_SAMPLE, len(ordered)))
    print(f"  {len(sample)} of the {len(ordered)} claims, by seed {seed}:")
    for number, claim in enumerate(sample, 1):
        print(f"  {number:3}. {claim.citation.source}, {claim.rule}: {_told(claim)}")
