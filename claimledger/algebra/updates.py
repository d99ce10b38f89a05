"""Updates: extracted claims that end earlier values which they do not name.

This decides stored bytes: change it only as `model.formats` says.

"My number is now X" ends the old number, though a person may have several.
"""

from claimledger.algebra.relations import agree
from claimledger.model.characters import sparing_newer
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST

# The qualifier that says which values an update ends: `ANY`, or those that contain its text.
ENDS = "ends"
ANY = "any"
# The qualifier that tells a mobile from a landline. An update of one leaves the other alone.
LINE = "line"


def is_update(claim: CitedClaim) -> bool:
    return claim.version > FIRST and claim.rule is not None and ENDS in claim.qualifiers


def replaces(claim: CitedClaim, update: CitedClaim) -> bool:
    """Whether an update ends this assertion, provided that it starts later."""
    lines = {each.qualifiers.get(LINE) for each in (claim, update)} - {None}
    if len(lines) > 1 or agree(claim, update):
        return False
    ends = update.qualifiers[ENDS]
    return ends == ANY or _squeezed(ends) in _squeezed(claim.value.text)


def _squeezed(text: str) -> str:
    return "".join(sparing_newer(str.casefold, text).split())
