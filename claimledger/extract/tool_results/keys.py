"""The words of JSON keys and of tools' names, and what they say about whom a value belongs to."""

from claimledger.english.lexicon import split
from claimledger.extract.regexes import regex

Words = tuple[str, ...]

# The user, and nobody else.
SELF = split("me my self caller whoami current authenticated logged")
# A person who is the user unless something names another.
PARTIES = split(
    """
    user customer client member patient holder accountholder cardholder policyholder subscriber
    applicant employee student tenant profile userinfo crm kyc
    """
)
# What holds a record or a part of one, and says nothing of whose it is.
WRAPPERS = split(
    """
    data result results response output record records item items body payload value values detail
    details info information attributes properties fields content structured text json node object
    summary rows resource
    """
)
# The parts of a person's record.
SECTIONS = split(
    """
    account contact personal identity basic demographics employment preferences settings medical
    health bank banking subscription compliance screening
    """
)
# The rest of a tool's name.
VERBS = split(
    """
    get fetch read load retrieve show view lookup look up query by id for the tool api mcp db in
    check verify v
    """
)
# Something with an address or a number of its own. A record with one is not all the user's.
THINGS = split(
    """
    branch store shop office clinic hospital hotel restaurant venue merchant vendor supplier seller
    payee recipient beneficiary order shipment delivery courier carrier driver appointment booking
    reservation ticket transaction payment invoice product sku hours opening website department
    agent doctor latitude lat temperature forecast swift
    """
)
# Those who look after a person. Their name is a fact about that person.
HELPERS = split("manager line_manager supervisor gp dentist adviser")
# These show that a record is about someone or something else.
RELATIONS = split("relation relationship species breed employee dependant dependent")
# Under one of these, words with capitals are not the name of whom a record is about.
UNNAMING = split(
    """
    employer company bank provider insurer branch plan tier product title occupation job address
    street line city town county state region country birth birthplace nationality residence type
    status language condition conditions medication medications allergy allergies diet method
    gp dentist manager adviser advisor cover tariff
    """
)
# A value under one of these is not known to hold now.
UNSETTLED = split(
    """
    old previous former prior past history deleted removed request requested input query arguments
    args params filter example sample template schema draft pending proposed suggested error errors
    before candidates
    """
)

_WORD = regex(r"[A-Z]{2,}s\b|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")


def words_of(key: str) -> Words:
    """The words of "dateOfBirth", "date_of_birth" or "DATE-OF-BIRTH". Digits are left out."""
    return tuple(word.lower() for word in _WORD.findall(key))


def singular(word: str) -> str:
    if word.endswith(("ies", "sses")):
        return word[:-3] + "y" if word.endswith("ies") else word[:-2]
    return word if word.endswith(("ss", "us")) else word.removesuffix("s")
