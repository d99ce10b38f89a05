"""Scores the sets of short labelled texts: CUAD, KnowledgeNet, FIRE, CORE and Re-DocRED."""

from collections import Counter, defaultdict
from typing import NamedTuple

from claimledger import Citation
from scoring.documents import (
    asserted_claims,
    listed,
    one_line,
    overlaps,
    parts,
    plain,
    read_gold,
    read_lines,
    share,
)

_SYMMETRIC = {"spouse", "partner", "competitor", "merged_with"}
_OFFICES = {"ceo", "cfo", "coo", "cto", "company_secretary", "director", "chairperson"}


class Prediction(NamedTuple):
    predicate: str
    subject: str
    value: str
    citation: Citation


class Marks(NamedTuple):
    """One document's facts, each with whether it was found, and its wrong predictions."""

    facts: list[tuple[dict, bool]]
    wrong: list[Prediction]


class Marker:
    """Marks documents. A `lenient` one also takes a name that contains the labelled one's words."""

    def __init__(self, labelled, lenient):
        self._labelled, self._lenient = labelled, lenient

    def marks(self, document, claims, facts):
        """Each distinct prediction is credited to one fact, or is wrong, or is not judged."""
        found, wrong, counted = set(), [], set()
        for each in self._predictions(claims):
            key = each.predicate, plain(each.subject), plain(each.value)
            if each.predicate not in self._labelled or key in counted:
                continue
            if matched := [n for n, fact in enumerate(facts) if self._matches(each, fact)]:
                found.add(next((n for n in matched if n not in found), matched[0]))
                counted.add(key)
            elif self._is_judged(each, document) and not self._is_parent(each, document, facts):
                wrong.append(each)
                counted.add(key)
        return Marks([(fact, n in found) for n, fact in enumerate(facts)], wrong)

    def _predictions(self, claims):
        """The claims and, in a set that labels them only as employment, offices and memberships."""
        for claim in claims:
            yield Prediction(claim.predicate, claim.subject, claim.value, claim.citation)
            if "member_of" in self._labelled:
                continue
            if claim.predicate in _OFFICES:
                yield Prediction("employer", claim.value, claim.subject, claim.citation)
            elif claim.predicate == "member_of":
                yield Prediction("employer", claim.subject, claim.value, claim.citation)

    def _matches(self, prediction, fact):
        ends = fact["subject"], fact["object"]
        return fact["predicate"] == prediction.predicate and (
            self._joins(prediction, *ends)
            or (prediction.predicate in _SYMMETRIC and self._joins(prediction, *ends[::-1]))
        )

    def _joins(self, prediction, subject, value):
        return self._names(prediction.subject, subject) and self._names(prediction.value, value)

    def _names(self, name, entity):
        if entity.get("unnamed") or name == entity.get("value"):
            return True
        if plain(name) in map(plain, entity["aliases"]):
            return True
        may_overlap = self._lenient and entity.get("type") != "TIME"
        return may_overlap and any(overlaps(name, alias) for alias in entity["aliases"])

    def _is_judged(self, prediction, document):
        """Whether the labellers looked at this place, predicate and pair of names."""
        return any(self._is_within(prediction, each) for each in document.get("judged", [{}]))

    def _is_parent(self, prediction, document, facts):
        """Whether an owner is labelled as the parent, in a set that gives a pair only one label."""
        if prediction.predicate != "owned_by" or "judged" not in document:
            return False
        loose = Marker(self._labelled, lenient=True)
        as_parent = prediction._replace(predicate="parent_organization")
        return any(loose._matches(as_parent, fact) for fact in facts)

    def _is_within(self, prediction, judged):
        middle = (prediction.citation.start + prediction.citation.end) // 2
        first, last = judged.get("span", (middle, middle))
        predicates = judged.get("predicates", [prediction.predicate])
        if prediction.predicate not in predicates or not first <= middle <= last:
            return False
        pair = [{"aliases": aliases} for aliases in judged.get("pair", ())]
        return not pair or self._joins(prediction, *pair) or self._joins(prediction, *pair[::-1])


def _is_wanted(fact):
    """Whether it counts towards recall: not if the text has only a pronoun for one of its ends."""
    return not any(end.get("unnamed") and end["spans"] for end in (fact["subject"], fact["object"]))


def _tally(marked):
    """The counts for each predicate, for "all", and for the facts within "one sentence"."""
    counts = defaultdict(Counter)
    for facts, wrong in marked:
        for fact, is_found in facts:
            wanted = _is_wanted(fact)
            for row in ["all", fact["predicate"], *["one sentence"] * fact["same_sentence"]]:
                counts[row].update(right=is_found, wanted=wanted, found=is_found and wanted)
        for prediction in wrong:
            for row in ("all", prediction.predicate):
                counts[row]["wrong"] += 1
    return counts


def _scores(count):
    precision = share(count["right"], count["right"] + count["wrong"])
    return f"{precision} / {share(count['found'], count['wanted'])}"


def report(folder, options):
    documents, gold = read_lines(folder / "docs.jsonl"), read_gold(folder)
    ids = [document["id"] for document in documents]
    labelled = {fact["predicate"] for facts in gold.values() for fact in facts}
    print(f"{folder.name}: precision / recall")
    claims, conflicts = asserted_claims(documents)
    strict, lenient = (
        {it["id"]: marker.marks(it, claims[it["id"]], gold[it["id"]]) for it in documents}
        for marker in (Marker(labelled, lenient=False), Marker(labelled, lenient=True))
    )
    for label, among in parts(folder, ids).items():
        exact, loose = (_tally(marked[each] for each in among) for marked in (strict, lenient))
        near = exact["one sentence"]
        print(
            f"  {label:8} strict {_scores(exact['all'])}  lenient {_scores(loose['all'])}"
            f"  recall within a sentence {share(near['found'], near['wanted'])}"
            f"  ({len(among)} documents, {exact['all']['wanted']} facts)"
        )
    counts = _tally(strict.values())
    for name in sorted(labelled, key=lambda name: (-counts[name]["wanted"], name)):
        print(f"    {name:20} strict {_scores(counts[name])}  of {counts[name]['wanted']}")
    print(f"  conflicts in one ledger: {100 * conflicts / len(documents):.1f} per 100 documents")
    shown = listed(folder, ids, options)
    for each in filter(shown.__contains__, ids):
        _list_faults(each, strict[each], options)


def _list_faults(document_id, marks, options):
    for predicate, subject, value, citation in marks.wrong if options.wrong else ():
        print(
            f"  wrong {document_id}: {subject}, {predicate}: {value} “{one_line(citation.quote)}”"
        )
    for fact, is_found in marks.facts if options.missed else ():
        if not is_found and _is_wanted(fact):
            subject, value = (" = ".join(fact[end]["aliases"]) for end in ("subject", "object"))
            print(f"  missed {document_id}: {subject or 'it'}, {fact['predicate']}: {value}")
