"""What an agent reads from its memory: a context to answer from, and examples to follow.

Start with `context`. `threads` finds its user and turns, `profile` the user's facts, and its
sections share one `budget`. `examples` finds episodes like a task, and `listings` a store's items.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
