"""Limits on what one page shows. Where a limit cuts a list, the page says by how much."""

TIMELINES = 40
STOPS = 60
FEWEST_STOPS = 4
# Over all stops, in claims read: see `stops._cost`.
WORK = 40_000

# Of one timeline at one stop.
ROWS = 12
VALUES = 12
STRETCHES = 30
CONFLICTS = 4
RULINGS = 3
CLAIMS_A_SIDE = 3

DISCREPANCIES = 20
EDGES = 20
EVENTS = 3
RETURNED = 40
CONTEXT_LINES = 5

# In characters.
CONTEXT = 300
QUOTE = 1500
LABEL = 160
