"""Whether a user's turn asks for their own record, as "Can you look me up?" does."""

from claimledger.english.markup import without_tags
from claimledger.extract.grammar.talk.utterances import Utterance

# The `asked` of a tool's result that comes after such a turn.
OWN_RECORD = "own record"
_OWN = (
    "(look|looking|pull|bring) me up|find me (.|on|in)|who am i|(about|for) me on (file|record)"
    "|my [own|current|latest] (account|accounts|policy|details|record|records|profile|file|plan"
    "|balance|membership|subscription|cover|contract|tariff|leave|prescriptions|medication"
    "|information|info|data|status|renewal|loan|mortgage)"
    "|(what|which) * [*] (am i (on|down for)|do i have|have i got)"
    "|(do|have) you [got] (have|hold) (on|for|about) me"
)
_ANOTHERS = "$other_people|$wrongdoers|else|another|other|behalf|joint|who is|whose|who has"
# A request comes at the end of its turn.
_REACH = 400


def asks_for_own_record(turn: str) -> bool:
    said = Utterance(without_tags(turn[-_REACH:]).replace("’", "'"))
    names = (at for at, _ in said.find("$given_names|$male_names|$female_names"))
    is_named = any(
        said.has_capital(at) and not said.follows(at, "i am|name is") for at in names if at
    )
    return said.has(_OWN) and not said.has(_ANOTHERS) and not is_named
