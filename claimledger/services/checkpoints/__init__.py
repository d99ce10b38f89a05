"""Making a checkpoint. Start at `signing`.

`parties` asks an `authority` for a timestamp, and each `witness` for a cosignature, of a `subject`.
Both go through `exchange`, which is all that this package does on the network.
"""

from claimledger.ledger.verify.attestations import CheckingOptions, ProofOptions
from claimledger.services.checkpoints.signing import Signed, SigningOptions, make_checkpoint
from claimledger.services.keys import Key

__all__ = ["CheckingOptions", "Key", "ProofOptions", "Signed", "SigningOptions", "make_checkpoint"]
