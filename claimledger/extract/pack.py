"""Where the built-in predicates are looked up."""

from claimledger.extract import built_in_predicate

__all__ = ["built_in_predicate"]
