"""Checks a claim that a caller has drawn from a quote, where no pattern has matched.

`support` is the check. It has `mentions` mark the subject and the value, `parts` find the value's
clause, and `cues` read whether that is denied or hedged.
"""
