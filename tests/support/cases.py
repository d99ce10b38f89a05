"""A ledger with a case in it, and ways to damage that case's bundle."""

import copy
import io
import json
from hashlib import sha256
from types import SimpleNamespace

import claimledger
from claimledger.ledger.log.checkpoints import Checkpoint, Signer
from claimledger.ledger.log.merkle import inclusion_proof
from support import verifier
from support.faults import forgeries

CASE, ANA, K = "loan-881", "Ana Roe", "Kelpworks Ltd"
CITED = f"Ben Ito is the CEO of {K}."
# The first sentence has characters of two UTF-16 units, so spans after it differ by how they count.
FILING = f"Sales of 𝔎elp rose 🌊 sharply. {CITED} A recall is being kept quiet."
TITLE = "Inquiry into missing funds"
TURN = "my divorce is final. i moved to Bristol in March 2025. please keep that private"
UNCITED = ["rose 🌊", "A recall", TITLE, "my divorce", "keep that private"]
OTHERS = ["Bo Lind", "Tromsø"]
ACTION = "approved </script><b>the loan\u202e"


def with_a_case(ledger, folder):
    """Fills the ledger. Returns the private key's file, the public key, and a shared receipt."""
    public = claimledger.keygen(folder / "key", "bank.example/kyc")
    ledger.ingest_bytes(FILING.encode(), "filing.txt", title=TITLE, keep_original=True)
    ledger.claim("Kelp Co", "ceo", "Dana Royle", source="blog")
    ledger.link(K, "Kelp Co", reason="A trading name.")
    ledger.claim("Zed Quill", "trade", "baker", source="directory")
    ledger.distinguish(K, "Zed Quill", reason="No relation.")
    [conflict] = ledger.as_of().conflicts(K, "ceo")
    ledger.decide(conflict, "Ben Ito", reason="The filing is signed.")
    ana, bo = ledger.within("user/ana"), ledger.within("user/bo")
    ana.remember(TURN, user=ANA)
    bo.remember("I moved to Tromsø in May 2025.", user="Bo Lind")
    bo.record("refused Bo Lind", receipts=[bo.get("Bo Lind", "residence").receipt], reference="7")
    shared = ledger.get(K, "ceo").receipt
    home = ana.as_of(reference=CASE).require(ANA, "residence").receipt
    ledger.as_of(reference=CASE, valid_at="9999-01-01").why(K, "ceo")
    ledger.record(ACTION, receipts=[shared, home], reference=CASE)
    ledger.record("lent to Bo Lind", receipts=[shared], reference="7")
    ledger.record("warned Bo Lind", receipts=[home], reference="7")
    ledger.record("wrote to her", receipts=[home])
    ledger.record("closed the file", reference=CASE)
    return SimpleNamespace(key=folder / "key", public=public, shared=shared)


def of_kind(bundle, kind):
    return [each for each in bundle["entries"] if each["entry"]["kind"] == kind]


def resigned(bundle, log, key):
    """The bundle as its key's holder would forge it: under a new root, with a new seal.

    `log` has the lines of an export, for the entries that the bundle lacks.
    """
    lines = {line["number"]: line for line in (*log, *(it["entry"] for it in bundle["entries"]))}
    leaves, signer = list(map(forgeries._leaf, lines.values())), Signer(key.read_text())
    root, listed = verifier.tree_hash(leaves), []
    for each in bundle["entries"]:
        line = each["entry"]
        proof = inclusion_proof(
            line["number"] - 1, len(leaves), lambda a, b: verifier.tree_hash(leaves[a:b])
        )
        each["proof"] = [node.hex() for node in proof]
        pieces = enumerate([line["body"], *line["parts"]])
        listed.append([line["number"], [n for n, it in pieces if it["text"] is None]])
    named = [bundle.get("receipt"), bundle.get("reference"), bundle.get("quotes_only", False)]
    sealed = sha256(verifier.canonical([root.hex(), *named, listed])).digest()
    bundle["checkpoint"] = signer.sign(Checkpoint("bank", len(leaves), root))
    bundle["seal"] = signer.sign(Checkpoint("claimledger bundle", len(listed), sealed))
    return bundle


def damaged(text, log, key):
    """Yields what was done to a whole-text bundle of the case, the result, and the reason."""
    whole = json.loads(text)

    def changed(change):
        bundle = copy.deepcopy(whole)
        change(bundle)
        return json.dumps(bundle)

    def dropping(kind, place=0):
        return changed(lambda it: it["entries"].remove(of_kind(it, kind)[place]))

    def swap(bundle):
        one, other = of_kind(bundle, "action")[:2]
        one["proof"], other["proof"] = other["proof"], one["proof"]

    def blank(bundle):
        of_kind(bundle, "action")[0]["entry"]["parts"][0].update(text=None, salt=None)

    def forged(kinds, old, new):
        def change(bundle):
            for each in (it["entry"] for kind in kinds.split() for it in of_kind(bundle, kind)):
                for piece in (each["body"], *each["parts"]):
                    forgeries.rewrite(piece, piece["text"].replace(old, new))
            resigned(bundle, log, key)

        return changed(change)

    def add_stray(bundle):
        bundle["entries"].append({"entry": next(it for it in log if it["kind"] == "action")})
        bundle["entries"].sort(key=lambda it: it["entry"]["number"])
        resigned(bundle, log, key)

    def relabel(bundle):
        del bundle["seal"], bundle["reference"], bundle["entries"][-1]
        first = of_kind(bundle, "receipt")[0]["entry"]["number"]
        bundle.update(format="claimledger-bundle-1", receipt=first)

    size = whole["checkpoint"].split("\n")[1]
    yield "a quote", text.replace(CITED, CITED.replace("Ito", "Abe")), "match its commitments"
    yield "an action", text.replace("approved", "declined"), "match its commitments"
    yield "a time", text.replace('"recorded_at": 1', '"recorded_at": 2'), "not in the signed log"
    yield "the size", text.replace(f"\\n{size}\\n", "\\n99\\n", 1), "signature is wrong"
    yield "proofs swapped", changed(swap), "not in the signed log"
    yield "a proof cut", changed(lambda it: it["entries"][0]["proof"].pop()), "not in the signed"
    for kind in ("claim", "source", "receipt", "definition"):
        yield f"no {kind}", dropping(kind), f"{kind} at entry \\d+ is left out"
    for kind in ("action", "ruling", "judgement", "original"):
        yield f"no {kind}", dropping(kind, -1), "not as it was sealed"
    yield "a text blanked", changed(blank), "not as it was sealed"
    yield "said to be quotes", changed(lambda it: it.update(quotes_only=True)), "as it was sealed"
    yield "no seal", changed(lambda it: it.pop("seal")), "seal has been removed"
    yield "the wrong seal", changed(lambda it: it.update(seal=it["checkpoint"])), "as it was sealed"
    yield "renamed", changed(lambda it: it.update(reference="9")), "has its reference"
    yield "downgraded", text.replace("bundle-2", "bundle-1"), "field that its format lacks"
    yield "relabelled", changed(relabel), "too new for a bundle of the first format"
    yield "an entry twice", changed(lambda it: it["entries"].append(it["entries"][0])), "repeated"
    yield "a key twice", text.replace('"kind":', '"kind": "x", "kind":', 1), "a key twice"
    yield "a real", text.replace('"number": 1,', '"number": 1.0,'), "is not a bundle"
    yield "a new field", changed(lambda it: it.update(verified=True)), "is not a bundle"
    yield "half a character", text.replace("approved", "\\ud800"), "not a bundle|half of a char"
    yield "cut short", text[:-99], "not a bundle|not JSON"
    # The rest are by someone who holds the key, so that every hash and signature is right.
    yield "a false value", forged("receipt", "Bristol", "Cardiff"), "differs from the claim"
    yield "a false date", forged("receipt", '"2025-03"', '"2024-03"'), "differs from the claim"
    yield "a false quote", forged("claim receipt", "the CEO", "the COO"), "misquotes its source"
    start = FILING.index(CITED)
    span = f"[{start},{start + len(CITED)}]", f"[{start + 2},{start + 2 + len(CITED)}]"
    yield "a span in UTF-16", forged("claim", *span), "misquotes its source"
    twice = forged("claim", '"value":"Bristol"', '"value":"Cardiff","value":"Bristol"')
    yield "a body's key twice", twice, "not a valid claim|a key twice"
    other_file = forged("source", sha256(FILING.encode()).hexdigest(), "0" * 64)
    yield "another file", other_file, "not the file that its source was read from"
    yield "another case's action", changed(add_stray), "belongs to another case"


def after_the_checkpoint(ledger, folder):
    """Yields a key, a bundle made after an erasure and rotations, and why it fails, if it does."""
    keys = [folder / name for name in ("first", "second", "third", "fourth")]
    first, second, third, fourth = (claimledger.keygen(key, "bank") for key in keys)
    ledger.ingest(f"{CITED} {ANA} is on leave.", "filing")
    ledger.as_of(reference=CASE).get(K, "ceo")
    note = ledger.checkpoint(keys[0])
    ledger.rotate_key(keys[1], old_key=keys[0], checkpoint=note)
    ledger.rotate_key(keys[2], old_key=keys[1])
    ledger.erase(entity=ANA, redact=True, reason="She asked.")

    def made(key):
        ledger.bundle(reference=CASE, path=(file := io.BytesIO()), key=key, checkpoint=note)
        return file.getvalue().decode()

    def changed(change):
        change(bundle := json.loads(text))
        return json.dumps(bundle)

    text = made(keys[2])
    yield from ((key, text, None) for key in (first, second, third))
    yield fourth, text, f"in the name of bank.{third.split('+')[1]}; if the key has been rotated"
    yield first, text.replace(second, fourth), "rotation that the key before did not sign"
    yield third, changed(lambda it: it["rotations"].pop(0)), "not as it was sealed"
    yield third, changed(lambda it: it.pop("later")), "not in the signed log"
    yield third, changed(lambda it: it["later"].update(root="0" * 64)), "not of the log that was"
    ledger.rotate_key(keys[3], old_public_key=third)
    yield first, made(keys[3]), "reported lost"
