"""What an agent writes to its memory, beyond plain sources and claims.

`conversations` logs the turns that are new. The caller's `messages` are read as `transcripts`, and
`threads` finds what those add to the log, by their `alignment` along `paths`. The other writes are
`episodes`, `feedback` and `proposals`.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
