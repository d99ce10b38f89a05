"""Search: routes that score passages, fused and cut to a budget. No model, and no floats."""

# Raised whenever a read could give another result for the same log, so that replay knows.
RANKER = 1
