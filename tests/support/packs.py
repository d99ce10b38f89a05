"""Rule packs and an extractor, as a user would write them."""

import io
import re

LENDING = """\
name = "lending"

[predicates.credit_limit]
subject = ["person", "org"]
value = "money"
cardinality = "one"

[predicates.credit_limit.rules.granted]
event = "start"
clauses = ["{subject} be granted a limit of {value}"]

[predicates.credit_limit.examples]
"Kelpworks Ltd was granted a limit of $900 in May 2024." = ["Kelpworks Ltd -> $900 from 2024-05"]
"""
# It builds on the pack above, though its name sorts first.
CAPS = """\
name = "caps"

[predicates.credit_limit.rules.capped]
clauses = ["{subject} be capped at {value}"]
"""
GRANT = "Kelpworks Ltd was granted a limit of $900 in May 2024."


def pack(text=LENDING, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return io.StringIO(text)


def held(view, predicate):
    """The values that hold, as (subject, value)."""
    facts = view.facts(predicate=predicate)
    return {(fact.subject, side.value) for fact in facts for side in fact.values}


class Ratings:
    name = "ratings"
    version = "1"

    def extract(self, document):
        for found in re.finditer(r"(\w+ Ltd) is rated (\w+)", document.text):
            subject, value = found.groups()
            yield {"subject": subject, "predicate": "rating", "value": value, "span": found.span()}
