"""Times, values, names, claims and sources: what the stored format is made of. Pure."""
