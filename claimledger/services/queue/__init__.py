"""Working the queue. The read itself is in `retrieve.queue`.

notes      logs a remark on an item, or who is to work on it
bulk       `decide_many`: settles the items of a sheet, or those that a policy has a preference in
sheets     a filled-in sheet as rows, whatever a spreadsheet has done to it
steps      what one row asks for, or why it is refused
since      refuses a row that would undo what was done after its sheet was written
strangers  notes on the names, given with a policy, that the ledger does not have
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
