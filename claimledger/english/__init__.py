"""What claimledger knows of English: dates and word lists. Pure."""
