"""What claims mean: the time rules, conflicts and policies. Pure: no SQL, I/O or clock.

Start with `timeline`, which puts the rest together for one entity and predicate.

The time rules of docs/time-rules.md are in `holdings`. Whether a ruling still covers a conflict is
checked by `conflicts._covers`, and `Timeline.state_of` sums that up over the ruling's interval.

    relations     whether two claims agree or are rivals
    cohorts       which claims are weighed against each other
    holdings      when each claim holds; `lanes` is its index, and `successions` a short cut
    conflicts     the conflicts at one moment, and the rulings on them
    timeline      what holds and what conflicts, over all of valid time
    piles         a short cut for one more claim among many that all hold at once
    identity      which names are one entity; `name_similarity` and `name_variants` say which may be
    slots         the timelines under one name and predicate, which is what a ledger loads
    policies      which side of a conflict is preferred; `voices` weighs the evidence for it
    letters       the letters by which people name those sides
    rulings       what a ruling chose over what, and why it has lapsed
    answers       a timeline at one valid time, as the results that callers get
    requirements  whether an answer is good enough to act on
    inference/    facts that rules derive, and pattern queries
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
