"""Finding what in a ledger is a person's, to erase it, to hold it, or to show it to them.

Start at `entities`, which gives a person's seeds. It finds their `names` by `mentions` and
`fields`, and their `conversations`, `introductions` and `acts`. `redaction` and `records` pick
their passages in a document. `disclosure` shows a person what is theirs.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
