"""Wires the parts together behind the names that `claimledger` exports."""
