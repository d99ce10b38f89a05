"""What claims mean: time, names, values and the time rules. Pure: no SQL, I/O or clock."""
