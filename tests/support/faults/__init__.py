"""Faults, and what must hold after each. Every trial returns its counts, or fails an assertion.

tests/faults runs a few of each, and benchmarks/faults.py runs them in full.
"""
