"""What each public call does, in a module for each subject. `reads` has the table of reads."""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
