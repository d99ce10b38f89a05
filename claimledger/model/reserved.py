"""The predicates that the first release built in, and so reserved.

This decides stored bytes: never change it. Any other name may be a caller's already, so what the
rules extract under it has to leave the caller's own claims as they were.
"""

RESERVED_PREDICATES = frozenset(
    """
    account_status address beneficial_owner ceo cfo chairperson citizenship company_number
    company_secretary coo cto customer_id date_of_birth date_of_death director dissolved educated_at
    email employees employer founded_by headquarters iban inception lei likes located_in member_of
    net_income owned_by parent_organization phone place_of_birth place_of_death political_party
    position_held quarterly_revenue residence revenue spouse ultimate_parent
    """.split()
)

# How the names of the built-in rules start, where their predicate is not reserved:
# "built-in.auditor.noun", "attribute.label".
BUILT_IN, ATTRIBUTE = "built-in.", "attribute."


def is_unreserved_extraction(rule: str | None) -> bool:
    """Whether a claim's rule is built in, and its predicate is not reserved."""
    return rule is not None and rule.startswith((BUILT_IN, ATTRIBUTE))


def is_attribute(rule: str | None) -> bool:
    """Whether a claim's rule took the name of its predicate from the text."""
    return rule is not None and rule.startswith(ATTRIBUTE)
