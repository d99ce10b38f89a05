"""Limits on what one page shows. Where a limit cuts a list, the page says by how much."""

TIMELINES = 40
STOPS = 60
FEWEST_STOPS = 4
# Over all stops, in claims read: see `stops._cost`.
WORK = 40_000

# The eras of valid time that are answered: of all timelines at one stop, and the fewest of each.
ERAS = 4_000
FEWEST_ERAS = 30
# Over all timelines, stops and eras, in claims weighed: see `eras.eras_of`.
ERA_WORK = 1_500_000

# Of one timeline at one stop.
ROWS = 12
VALUES = 12
STRETCHES = 30
SIGHTINGS = 12
RULINGS = 3
# This many claims of one value share a row.
AGREEING = 3
# The claims named under each such row: shared among the timelines, and the most for one.
MEMBERS, MOST_MEMBERS = 160, 40

# At one stop: the conflicts that have a line, that unfold, and whose quotes are in the evidence.
CONFLICTS = 10_000
DETAILED = 250
EXHIBITED = 40
SIDES_A_LINE = 4
CLAIMS_A_SIDE = 2
SOURCES_A_SIDE = 40

PREDICATES = 8
CLAIMS_A_GAP = 6
DISCREPANCIES = 20
EDGES = 20
EDGES_A_TOPIC = 6
EVENTS = 3
# Of a receipt: the items of one list, and of all its lists.
RETURNED = 40
ALL_RETURNED = 600
CONTEXT_LINES = 5

# Beyond these, a part of the page starts folded.
OPEN_CONFLICTS = 3
OPEN_DOUBTS = 3
OPEN_TIMELINES = 12
OPEN_EXHIBITS = 40

# In characters.
CONTEXT = 300
QUOTE = 1500
LABEL = 160
PROMPT = 20_000
