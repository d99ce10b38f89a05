"""The queue: all that awaits a person, worked out from the prefix like any other read.

listing      selects, sorts and pages it: start here
items        an open item before it is shown, and the forms of its id
conflicts    the open conflicts and pending rulings, and what became of an earlier conflict
doubts       the discrepancies and unread passages
names        the likely duplicates
notes        which notes are on which item
findings     keeps what is slow to find, until the log has something that bears on it
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
