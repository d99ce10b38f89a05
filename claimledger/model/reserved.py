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


def is_unreserved_extraction(predicate: str, rule: str | None) -> bool:
    """Whether a claim was extracted by the rules, under a name that is not reserved.

    Their rules are named "predicate.rule". A user's own extractor's are "mine" or "mine:rule".
    """
    if rule is None or predicate in RESERVED_PREDICATES:
        return False
    return "." in rule.partition(":")[0]
