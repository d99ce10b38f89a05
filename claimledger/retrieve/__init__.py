"""Search: routes that score passages, fused and cut to a budget. No model, and no floats."""
