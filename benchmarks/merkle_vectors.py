"""Judge the transparency-dev Merkle vectors: python benchmarks/merkle_vectors.py DATA"""

import json
import sys
from base64 import b64decode
from pathlib import Path

from claimledger.ledger.log.merkle import is_consistent, is_included


def accepts(vector: dict) -> bool:
    def raw(name: str) -> bytes:
        return b64decode(vector[name] or "")

    proof = [b64decode(node or "") for node in vector["proof"] or ()]
    if vector["kind"] == "inclusion":
        return is_included(
            raw("leafHash"), vector["leafIdx"], vector["treeSize"], proof, raw("root")
        )
    return is_consistent(vector["size1"], raw("root1"), vector["size2"], raw("root2"), proof)


if __name__ == "__main__":
    lines = Path(sys.argv[1], "merkle", "vectors.jsonl").read_text("utf-8").splitlines()
    wrong = [
        vector["id"] for vector in map(json.loads, lines) if accepts(vector) == vector["wantErr"]
    ]
    print(f"{len(lines) - len(wrong)} of {len(lines)} vectors as expected", *wrong)
    sys.exit(bool(wrong))
