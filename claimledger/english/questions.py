"""Word lists for reading a search question. The index does not depend on them."""

from claimledger.english.index_words import STOP_WORDS

FIRST_PERSON = frozenset("i i'd i'll i'm i've me mine my myself our we we're we've".split())
# Words that give a question its form, and say nothing about its topic.
FILLERS = STOP_WORDS | frozenset(
    """
    again anything between both currently during each either ever everything just kind kinds likely
    many might mine much myself only other please same something such tell through type types up
    very whatever you've
    """.split()
)
# Words that are mostly about the act of asking or answering, so they count for less in a search.
LIGHT_WORDS = """
    across aspect bring conversation describe different discuss explain get give help include item
    know like list make mention recent recommend remember remind say show suggest summarise
    summarize summary talk thing think throughout use want way
""".split()
# A text that has one of these, where another has not, may say the opposite.
QUALIFIERS = frozenset(
    """
    allegedly almost cannot could denied denies except false formerly hardly if may maybe might
    neither never no nobody non none nor not nothing perhaps possibly probably reportedly should
    unless until untrue without would ?
    """.split()
)

# Forms that no stemmer brings together.
_IRREGULAR = """
    become became, begin began begun, birth born, break broke broken, bring brought, build built,
    buy bought purchase, catch caught, child children kid, choose chose chosen, come came,
    die death dead, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
    get got gotten, give gave given, go went gone, grow grew grown, hear heard, hide hid hidden,
    hold held, keep kept, know knew known, lead led, leave left, lend lent, lose lost, make made,
    man men, mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen,
    sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken,
    spend spent, stand stood, steal stole stolen, swim swam, take took taken, teach taught,
    think thought, throw threw thrown, wake woke, wear wore worn, wife wives, win won, woman women,
    write wrote written
"""
# Everyday words and spellings for one thing.
_ALIKE = """
    advert advertisement ad, bicycle bike, centre center, colour color, doctor physician,
    father dad, favourite favorite fave, film movie, grandfather grandpa, grandmother grandma,
    holiday vacation, mother mom mum, neighbour neighbor, organisation organization,
    photo photograph picture pic, programme program, television tv, theatre theater
"""
FORMS = [group.split() for group in f"{_IRREGULAR}, {_ALIKE}".split(",")]
