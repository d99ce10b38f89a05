"""Word lists for reading a message as a search question. The index does not depend on them."""

# Manners, and small words as people type them. They say nothing of what a message is about.
CHATTER = frozenset(
    """
    hi hiya hello hey dear sir sirs madam thanks thank thx cheers regards sorry pls plz oh ok okay
    u ur im ive id cant dont doesnt didnt isnt wasnt wont havent hasnt whats wheres whos hows thats
    theres theyre youre can't won't wasn't haven't hasn't aren't that's there's we're we've they're
    they've you're he's she's
    """.split()
)
# Words that turn up on any subject, so that sharing one with a passage shows little.
EVERYDAY = """
    second minute hour day week weekend month year time today tomorrow yesterday morning afternoon
    evening night date ago soon early late later long often once always never still already yet
    until till since first last next new old
    one two three four five six seven eight nine ten twelve hundred half few several more most less
    least every all another own whole number lot bit
    good best better bad great big small large little high low full short right real sure able
    possible free
    out off over under down back away around near behind within without here anywhere too well
    really even ahead per
    go come take put keep let need ask try find look see mean start turn run set work write read
    call leave stay wait happen seem feel become choose change move hold carry send add allow may
    must shall
    people person man woman someone anyone nothing place part case point side end top line world
    home area
""".split()
# Words that a customer and a policy use for one thing. A word that no passage has is sought as the
# others of its group.
_RELATED = """
    cost price charge fee expensive, bill invoice receipt, refund reimburse repay,
    discount voucher coupon promo promotion, cancel terminate quit, close shut,
    delivery deliver shipping postage dispatch courier, parcel package, exchange swap,
    broken faulty damaged defective, repair fix mend, lost missing mislaid misplaced,
    stolen theft robbed, fraud scam fraudulent, complain complaint grievance,
    delay late overdue, reschedule rebook rearrange postpone, booking reservation,
    register join enrol enroll signup, login logon signin, password passcode,
    delete remove erase, restore recover undo, update amend edit alter, renew extend,
    limit maximum cap allowance, warranty guarantee, contract agreement, subscription membership,
    abroad overseas foreign international, luggage baggage suitcase, phone mobile telephone,
    internet broadband, car vehicle, house flat apartment property, shop store,
    baby infant toddler newborn, pet dog cat animal, doctor gp,
    medicine medication tablets pills prescription, vaccine vaccination jab immunisation,
    sick ill illness unwell, injury injured hurt, disabled disability wheelchair accessible,
    salary wage pay, employer boss manager, colleague coworker teammate, staff employee,
    noise noisy loud, rubbish trash garbage waste, heating boiler radiator, mould mold,
    licence license, tyre tire, cheque check, petrol fuel diesel, child son daughter,
    pregnant pregnancy, allergic allergy, overdrawn overdraft, expire expiry, lend loan borrow,
    translate interpreter, atm cashpoint
"""
RELATED = [group.split() for group in _RELATED.split(",")]
