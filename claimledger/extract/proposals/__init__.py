"""Checking a claim that a caller has drawn from a quote, where no pattern has matched."""
