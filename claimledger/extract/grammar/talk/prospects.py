"""Words that put a change in the future: "I move in on Friday", "it isn't active yet"."""

from claimledger.extract.grammar.talk.utterances import Utterance

HOMES = ("address", "residence")
JOBS = ("employer", "job_title", "income")
_SOON = (
    "(on|in|next|tomorrow|this|at the|from|until|after|later|soon|shortly|#|$months|monday|tuesday"
    "|wednesday|thursday|friday|saturday|sunday)"
)
_TO_MOVE = (
    f"(i|we|^) [do not] [$light_adverbs] (move|complete|(get|collect|pick up) the keys)"
    f" [in|there|house|out] {_SOON}"
    "|(i|we) (will [not] [be]|(am|are) [not] [$light_adverbs] [going to|due to|about to])"
    " (move|moving|relocate|relocating) (.|$phrase_ends|house|home)"
    f"|^ moving [in|house|there] {_SOON}|(move|moving|completion) [in] [day|date] is {_SOON}"
    "|not (moved|living|live|there|in) [in|there] (yet|until)|(tenancy|lease) (starts|begins)"
    "|(once|when|after) (i|we) (move|complete)|not be (there|in|living) [there] (yet|until)"
    "|still (at|in) (the|my|our) old"
)
_TO_START = (
    f"(i|^) [do not|will [not]] start [there|work] {_SOON}|not started [there] yet"
    f"|(i am|^) starting [there] (next|tomorrow|soon)|(first day|start date) is {_SOON}"
)
_TO_TAKE_EFFECT = (
    "(it|that|this|which|^) [only|does not|will [not]] (starts|start|(go|goes) live|(take|takes)"
    f" effect|kicks in|activates|(be|is) (active|live|working|valid)) {_SOON}"
    "|not [be] (active|live|activated|connected|valid|set up) (yet|until)|^ (but|though) not yet"
    "|^ not (yet|until)|(from|starting|as of|effective) (next (week|month|year)|tomorrow)"
    "|^ (that|this) is (from|starting) ($months|#|the #)"
    "|(am|are) (changing|switching|getting) ... (next (week|month|year)|tomorrow|soon)"
)


def is_to_come(said: Utterance, predicate: str) -> bool:
    """Whether a sentence says that a change of this predicate has yet to happen."""
    own = _TO_MOVE if predicate in HOMES else _TO_START if predicate in JOBS else None
    return said.has(_TO_TAKE_EFFECT) or bool(own and said.has(own))
