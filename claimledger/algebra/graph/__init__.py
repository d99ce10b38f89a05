"""Claims as edges between entities: rules that derive more of them, and joins over them."""
