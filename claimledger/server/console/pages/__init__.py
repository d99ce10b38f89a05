"""The console's pages. Each is a function of a `Visit`, which runs on a thread.

places         choosing a ledger and a scope
queue, item    the list of what is open, and one item with its sides, in their `quotes`
settlements    what an item's forms do, and the `changes` that can overtake them
rulings        the rulings, and revoking one
search         passages and names
entity, claim  an entity's timelines; one claim, and correcting it
reports        the sections of a report, which those of an entity and a receipt show
documents      the sources, one with its `marks`, and `uploads`
versions       what changed between two versions
cases          a case's receipts, what has undermined them, and its file
entries        entries of the log, by number
"""
