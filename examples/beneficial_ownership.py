"""Who owned Kelpworks Ltd on the day of its loan: as the bank knew then, and as it knows now.

    python examples/beneficial_ownership.py

The names are made up. The ledger lives in memory, so nothing is left behind.
"""

import claimledger

FIRM = "Kelpworks Ltd"
LOAN_DAY, REVIEW_DAY = "2025-04-15", "2025-07-01"

# The day the bank got each document, its name, and its text.
DOCUMENTS = [
    (
        "2025-01-20",
        "register-january",
        "Norvane Holdings acquired 80% of Kelpworks Ltd on 3 May 2019. "
        "Tor Aasen acquired 20% of Kelpworks Ltd on 3 May 2019. "
        "Imara Doyle owns 75% of Norvane Holdings. "
        "Tor Aasen owns 25% of Norvane Holdings.",
    ),
    # A restructuring in March, which was filed only in June.
    (
        "2025-06-10",
        "register-june",
        "Norvane Holdings sold its 80% stake in Kelpworks Ltd on 1 March 2025. "
        "Tidewater Group acquired 80% of Kelpworks Ltd on 1 March 2025. "
        "Norvane Holdings acquired 50% of Tidewater Group on 1 March 2025. "
        "Pavel Brandt acquired 30% of Tidewater Group on 1 March 2025.",
    ),
    # The buyer's own lawyers give a larger figure.
    (
        "2025-06-24",
        "letter-from-counsel",
        "Pavel Brandt acquired 50% of Tidewater Group on 1 March 2025.",
    ),
]


def report(view: claimledger.View) -> None:
    # A built-in rule multiplies the shares along each chain of owners, and adds the chains up.
    answer = view.get(FIRM, "beneficial_owner", infer=True)
    print(f"  The owners are {answer.status}.")
    for owner in answer.values:
        print(f"  {owner.value}: {percent(owner.share)}")
        for chain in owner.derivations:
            print(f"    {percent(chain.share)}, {chain.status}")
            for step in chain.premises:
                print(f"      {cited(step[0])}")
            for rival in chain.rivals:
                print(f"      against {cited(rival)}")
    pattern = f'"{FIRM}" beneficial_owner ?who [share: ?share], ?share > 25%'
    rows = view.query(pattern, infer=True).rows
    print("  Over 25%:", ", ".join(f"{row.values['who']} ({row.status})" for row in rows))


def percent(share: claimledger.Share) -> str:
    return share.least if share.least == share.most else f"{share.least} to {share.most}"


def cited(claim: claimledger.Claim) -> str:
    return f"{claim.citation.source}: {claim.citation.quote}"


def main() -> None:
    # A ledger that is importing takes the day on which each thing became known.
    with claimledger.open(":memory:", actor="kyc-agent", importing=True) as ledger:
        for day, name, text in DOCUMENTS:
            ledger.ingest(text, source=name, time=day, recorded_at=day)
        for known_at in (LOAN_DAY, REVIEW_DAY):
            print(f"{FIRM} on {LOAN_DAY}, as known on {known_at}")
            report(ledger.as_of(known_at=known_at, valid_at=LOAN_DAY))


if __name__ == "__main__":
    main()
