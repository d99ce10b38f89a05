"""The parts of benchmarks/extraction.py: a module for each way of scoring."""
