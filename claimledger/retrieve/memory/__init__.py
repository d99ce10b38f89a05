"""What an agent reads from its memory: a context to answer from, and examples to follow.

Start with `context`, whose sections share one `budget`. `examples` finds episodes like a task.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
