"""What an agent reads from its memory: a context to answer from, and examples to follow."""
