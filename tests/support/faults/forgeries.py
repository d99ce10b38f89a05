"""Exports and bundles whose entries are nonsense, but whose hashes and signature are right.

Damage alone is stopped by the hashes, and would never reach the code that reads an entry.
"""

import copy
import json
from hashlib import sha256

from claimledger.ledger.log.checkpoints import Checkpoint
from claimledger.ledger.log.merkle import inclusion_proof
from support import verifier
from support.faults.mutations import encoded, mutated_data, mutated_json

_KINDS = ["source", "claim", "definition", "receipt", "action", "erasure", "hold", "retraction"]


def forged_entries(chance, entries):
    entries = copy.deepcopy(entries)
    entry, way = chance.choice(entries), chance.random()
    if way < 0.1:
        name = chance.choice(["recorded_at", "imported_at", "ends_write", "actor"])
        entry[name] = mutated_data(chance, entry[name])
    elif way < 0.15:
        entry["kind"] = chance.choice(_KINDS)
    elif way < 0.25:
        parts = entry["parts"]
        entry["parts"] = chance.choice([[], parts[1:], parts[:-1], [*parts, entry["body"]]])
    elif (part := chance.choice([entry["body"], *entry["parts"]]))["text"]:
        rewrite(part, mutated_json(chance, part["text"]))
    return entries


def rewrite(part, text):
    commitment = sha256(bytes.fromhex(part["salt"]) + encoded(text)).hexdigest()
    part.update(text=text, commitment=commitment)


def export_of(head, entries):
    root = verifier.tree_hash(list(map(_leaf, entries))).hex()
    return "\n".join(map(json.dumps, [head | {"root": root}, *entries]))


def bundle_of(receipt, entries, signer):
    leaves = list(map(_leaf, entries))
    proofs = [
        inclusion_proof(index, len(leaves), lambda a, b: verifier.tree_hash(leaves[a:b]))
        for index in range(len(leaves))
    ]
    return {
        "format": "claimledger-bundle-1",
        "checkpoint": signer.sign(Checkpoint("bank", len(leaves), verifier.tree_hash(leaves))),
        "receipt": receipt,
        "entries": [
            {"entry": entry, "proof": [node.hex() for node in proof]}
            for entry, proof in zip(entries, proofs, strict=True)
        ],
    }


def _leaf(entry):
    commitments = [part["commitment"] for part in (entry["body"], *entry["parts"])]
    fields = [*(entry[name] for name in verifier.HEADER), commitments]
    scope = [] if entry.get("scope") is None else [entry["scope"]]
    return sha256(b"\0" + verifier.canonical(fields + scope)).digest()
