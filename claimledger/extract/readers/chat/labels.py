"""What the label before a turn stands for: a person, someone unnamed, or no speaker at all."""

import re

from claimledger.english.lexicon import words
from claimledger.extract.readers.display_names import PARTICLES, is_ordinary
from claimledger.extract.regexes import regex
from claimledger.model.names import HONORIFICS, LEGAL_FORMS

_UNNAMED = regex(
    r"""(?:the\ | unknown\ | unidentified\ | (?:fe)?male\ )*
        (?: speaker | participant | guest | caller | unknown | person | voice | spk | host | chair
          | chairman | moderator | operator | facilitator | interviewer | interviewee | respondent
          | agent | customer | client | user | human | assistant | ai | bot | court | witness
          | analyst | patient | doctor | them | others? | you | [qa] | s(?=\d) )
        (?:[ _#-]*\d{1,3} | \ [a-z])?""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADINGS = frozenset(
    """
    action address agenda alert apologies attendees attn bcc cc critical date debug duration email
    err error fatal fax from fw fwd info location log note notes notice participants phone present
    re reminder result sent severe status subject summary system tel time title to todo topic trace
    transcript update url warn warning
    """.split()
)
FIRST_PERSON = regex(r"\b(?:[Ii](?:['’][a-z]| [a-z])|[Mm]y [a-z])")
_GREETINGS = ("dear", "hi", "hello", "hey", "attn", "the")
_PHONE = regex(r"\+\d[\d ()-]{6,}|\d{7,15}")
_MOST_WORDS = 5


def is_unnamed(label: str) -> bool:
    """Whether it is such as "Speaker 2" or "Interviewer", who is someone else in each meeting."""
    return bool(_UNNAMED.fullmatch(label))


def is_own(label: str) -> bool:
    """Whether it is how a recorder labels its own user, who is the caller's speaker."""
    return label.lower() in ("me", "myself")


def is_heading(label: str) -> bool:
    """Whether it says what kind of line follows, as "Subject" and a log's "ERROR" do."""
    first = re.split(r"[\W_]+", label.lower().strip("[<("))[0]
    return first in _HEADINGS or label.lower() in words("asides")


def is_person(label: str) -> bool:
    """Whether it is written as a person's name, handle or telephone number is."""
    parts = [part for part in label.replace(",", " ").split() if part not in PARTICLES]
    if not 0 < len(parts) <= _MOST_WORDS or is_heading(label) or is_unnamed(label):
        return False
    if parts[0].lower() in _GREETINGS or parts[-1].lower().strip(".") in LEGAL_FORMS:
        return False
    if _PHONE.fullmatch(label) or (len(parts) > 1 and parts[0].lower().strip(".") in HONORIFICS):
        return True
    is_spelt = all(part[0].isalpha() for part in parts)
    is_cased = len(parts) == 1 or label.islower() or not any(it[0].islower() for it in parts)
    is_short = len(parts) <= 2 or not label.islower()
    return is_spelt and is_cased and is_short and not is_ordinary(label)
