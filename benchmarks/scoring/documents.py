"""Reading a data set, and parting it into the documents that rules are tuned on and the rest."""

import json
import re
from collections import defaultdict
from hashlib import sha256

import claimledger

# These were parted by their order in the file, and the rules have been tuned on the rest of them.
_PARTED_IN_ORDER = ("redocred", "timeqa")


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def read_gold(folder):
    """The labelled facts, by document."""
    gold = defaultdict(list)
    for fact in read_lines(folder / "gold.jsonl"):
        gold[fact["doc"]].append(fact)
    return gold


def held_out_third(folder, ids):
    """The documents that nobody reads who writes rules: every third, by the hashes of their ids."""
    if folder.name in _PARTED_IN_ORDER:
        return set(ids[2::3])
    return set(sorted(ids, key=lambda each: sha256(each.encode()).hexdigest())[::3])


def parts(folder, ids):
    """The sets of documents that are reported apart, by their labels."""
    held_out = held_out_third(folder, ids)
    return {"all": set(ids), "tuned on": set(ids) - held_out, "held out": held_out}


def listed(folder, ids, options):
    """The documents whose wrong claims and missed facts may be shown."""
    return parts(folder, ids)["all" if options.held_out else "tuned on"]


def asserted_claims(documents):
    """Ingest texts into one ledger. Returns what each asserts, by its id, and their conflicts."""
    claims = {}
    with claimledger.open(":memory:") as ledger:
        for each in documents:
            try:
                found = ledger.ingest(each["text"], each["id"], title=each.get("title")).claims
            except claimledger.ExtractionError as error:
                print(f"  scored as giving no claim: {error}")
                found = ()
            claims[each["id"]] = [it for it in found if not it.negated and it.modality != "hedged"]
        return claims, len(ledger.as_of().conflicts())


def plain(name):
    """A name's words in lower case, without a leading "the"."""
    words = re.findall(r"\w+", name.casefold())
    return " ".join(words[1:] if words[:1] == ["the"] else words)


def overlaps(one, other):
    """Whether either name has all the words of the other."""
    first, second = set(plain(one).split()), set(plain(other).split())
    return bool(first and second) and (first <= second or second <= first)


def share(part, whole):
    return f"{part / whole:.3f}" if whole else "    -"


def one_line(text):
    return " ".join((text or "").split())
