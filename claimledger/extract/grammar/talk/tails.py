"""Whether the words after a value leave its sense alone.

"I left Marlpit in May" ends a job, and "I left Marlpit a voicemail" does not. The words that change
the sense are too many to list, so those that keep it are listed.
"""

from claimledger.extract.grammar.talk.utterances import Utterance

_COUNT = "(#|a|an|$small_numbers|$tens|$teens|a few|a couple [of]|several|some|many)"
_DAY = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_SEASON = "spring|summer|autumn|fall|winter|christmas|easter|new year"
_MONTH = "($months|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec)"
_DATE = f"([the] # [of] {_MONTH} [#]|{_MONTH} [the] [#] [#]|the #|#|[the] ({_SEASON})|{_DAY})"
_PERIOD = f"(week|month|year|weekend|{_MONTH}|{_SEASON}|{_DAY})"
_WHEN = (
    "[back|early|late|earlier|just] [in|on|at|over|around|from|as of|as from]"
    " [early|late|mid|the (end|start|beginning|middle) of]"
    f" ({_DATE}|(last|this|the) {_PERIOD}|yesterday|today|this morning|last night|the other day)"
    f"|[about|around|over|nearly|almost] [{_COUNT}]"
    " ($units_of_time|while|ages|fortnight) (ago|back)"
)
_IDLE = (
    "any (more|longer)|at all|after all|for (good|years|ages)|these days|nowadays|at (the moment"
    "|present)|by the way|you know|in (fact|the end|my life)|as far as|altogether|completely"
    "|entirely|anyway|either|ever|myself|honestly|thankfully|lately|mate|$light_adverbs|$interjections"
)
_CLOSE = (
    ".|and|but|so|because|though|although|since|which|due to|(i|we|it) *|as (i|we|it|my|the|of"
    "|from)|for * reasons|(any more|now) (after|following)"
)
# A change has a time and a cause. After a denial, "today" and "when I drink" limit it instead.
_AFTER_A_CHANGE = "after|when|following|on (my|the) * ['s] (advice|orders)|on (medical|health) *"
_OF_A_JOB = (
    "for (a|an|another) [*] (job|role|position|firm|company|career|rival|competitor)"
    "|to (join|work|start|go|become|be|study|look after|care|take|set up"
    "|retrain|travel|move|run|have|raise)|as (a|an)"
)
# By predicate: words after which a change may go on as it likes.
_OPEN = {
    "employer": _OF_A_JOB,
    "job_title": "at|with|for|in|of",
    "employment": "as (a|an)|with|at",
    "residence": "for|to",
    "marital_status": "to|from|with",
    "medication": "for (my|$ailments)",
    "income": "(before|after) tax|gross|net|plus|as (a|an)|(at|in|from|with) my [new] (job|role)",
    "plan": (
        "from|instead|to (save|get|cut)|with you|(for|at) #"
        "|on (my|the|this) (account|line|contract)"
    ),
}


def is_unqualified(said: Utterance, at: int, predicate: str, *, is_change: bool) -> bool:
    """Whether a clause ends at `at`, or goes on only in known ways. A value ends just before."""
    while not _is_closed(said, at, predicate, is_change=is_change):
        steps = (_IDLE, "(or|nor) *", *([_WHEN] if is_change else []))
        if not (at := max(said.after(at, it) for it in steps)):
            return False
    return True


def _is_closed(said: Utterance, at: int, predicate: str, *, is_change: bool) -> bool:
    if at >= len(said) or said.after(at, _CLOSE):
        return True
    if not is_change:
        return False
    is_succeeded = predicate == "employer" and said.word(at) == "for"
    if is_succeeded and (said.has_capital(at + 1) or said.after(at + 1, "* .")):
        return not said.after(at + 1, "lunch|dinner|home|now|today|$months")
    return bool(said.after(at, _AFTER_A_CHANGE) or said.after(at, _OPEN.get(predicate, ".")))
