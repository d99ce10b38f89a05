"""The log, its Merkle tree and the tables derived from it. All the SQL is here."""
