"""The claims as a graph, read from the index a little at a time."""
