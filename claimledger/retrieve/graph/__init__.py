"""Walks over the graph of claims, and surveys of the whole of it."""
