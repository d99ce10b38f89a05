"""What the stored format is made of. Pure: no SQL, I/O or clock.

Start with `claims`, then `sources`.

    claims       a claim before it is written (`Draft`) and after (`CitedClaim`)
    sources      what claims cite, and the text of an episode
    predicates   a predicate's definition
    time         stated times, instants and intervals
    values       typed values and how they compare; `quantities` reads numbers and money
    names        when two names are one entity
    actors       when two names are one actor
    claim_input  a caller's claim, checked and typed; `checks` has the checks on any argument
    formats      the versions of the format, and how a rule is changed
    canonical    the encoding that is hashed, and ids
    characters   text held to one version of Unicode
"""
