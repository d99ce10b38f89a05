"""What an agent writes to its memory, beyond plain sources and claims."""
