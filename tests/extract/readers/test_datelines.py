"""A document's own date is found, and no other date is taken for it."""

import pytest

from claimledger.extract.readers.datelines import stated_date

COVER = "FORM 8-K\nCURRENT REPORT\nPursuant to the rules that apply to all such reports\n"
LABEL = "Date of Report (Date of earliest event reported)"
NEWS = "Tarn Ltd today announced a new rope."
STATED = [
    f"ACCESSION NUMBER:\t01\nFILED AS OF DATE:\t\t20240503\n\n{COVER}{LABEL}: May 1, 2024",
    f"{COVER}{LABEL}: May 3, 2024",
    f"{COVER}**{LABEL}:** May\xa03, 2024 (April 30, 2024)",
    f"{COVER}{LABEL}:\n\nMay 3, 2024\nTarn Ltd",
    f"{COVER}May 3, 2024\n({LABEL})\nTarn Ltd",
    f"{COVER}| {LABEL} | May 3, 2024 |",
    f"Tarn buys Wexo\n\nLEEDS, England, May 3, 2024 /PRNewswire/ -- {NEWS}",
    "ST. PAUL, Minn.--(BUSINESS WIRE)--May 3, 2024--Tarn Ltd bought Wexo.",
    "LEEDS and NEW YORK, May 03, 2024 (GLOBE NEWSWIRE) -- Tarn Ltd bought Wexo.",
    f"Leeds, UK – 3 May 2024 – {NEWS}",
    f"Leeds (May 3, 2024) — {NEWS}",
    f"Leeds, 3rd May 2024. {NEWS}",
    "LEEDS, May 3, 2024 - Tarn Ltd bought Wexo.",
    f"FOR IMMEDIATE RELEASE\nMay 3, 2024\n\n{NEWS}",
    'This Supply Agreement (the "Agreement") is made and entered into as of May 3, 2024 by Tarn.',
    "LEASE\n\nTHIS LEASE is made this 3rd day of\nMay, 2024 between Tarn Ltd and Wexo Inc.",
    "THIS AGREEMENT is made this third day of May, 2024 between Tarn Ltd and Wexo Inc.",
    "AGREEMENT made as of the 3rd day of May 2024, between Tarn Ltd and Wexo Inc.",
    "This agreement is dated 3 May 2024\n\nParties",
    "CREDIT AGREEMENT\n\ndated as of May 3, 2024\n\namong\n\nTARN LTD",
    "This Amendment to the Loan Agreement dated June 1, 2019 is made on May 3, 2024.",
    "This Amendment No. 2 to Loan Agreement (this “Amendment”), dated as of May 3, 2024, amends "
    "the Loan Agreement dated as of June 1, 2019.",
    "AMENDMENT NO. 1, dated as of May 3, 2024, to the Loan Agreement dated as of June 1, 2019.",
    "FIRST AMENDMENT\nTO LOAN AGREEMENT\ndated June 1, 2019\n\nThis Amendment is made May 3, 2024.",
    "This Agreement is between Tarn Ltd and Wexo Inc. and is dated May 3, 2024.",
    "Tarn Ltd\n4 Quay Street\nLeeds\n\n3 May 2024\n\nMs Ida Lund\nYork\n\nDear Ms Lund,\nThanks.",
    "Leeds, 3 May 2024\n\nDear Ida,\nOn 1 April 2024 you wrote to us.",
    "MEMORANDUM\nTo: Staff\nRe: what is due from all of us by the end\nDate: Friday, May 3, 2024",
    "# Credit review\n\n**Date:** 2024-05-03\n\nAll is well.",
    "Name: Ida Lund\nDate of birth: 2 March 1984\nDate: 3 May 2024",
    "From: ida@example.org\nDate: Fri, 3 May 2024 10:15:00 +0100\n\nHello.",
    "INVOICE\nInvoice date: 3 May 2024\nDue date: 2 June 2024",
    "Date of Report (Date of Earliest\nEvent Reported): May 3, 2024",
    "LONG BEACH, Calif. – May 3, 2024 – Tarn Ltd said that Ida Lund will lead it.",
    "Leeds, England, May 3, 2024 — Tarn Ltd has appointed Ida Lund.",
    "This Lease is made by and between Tarn, Inc. and Wexo LLC as of May 3, 2024.",
    "This Lease between Tarn Ltd and Wexo Inc. is dated as of May 3, 2024.",
    "This Lease is made at Leeds on 3 May 2024.",
    "Our ref: AB/12    Date: 3 May 2024\n\nDear Ida,",
    "Credit memo for the lending committee of the bank\nDate: 3 May 2024\n\nAll is well.",
]
UNSTATED = [
    "Customer: Ida Lund\nAccount opened\nDate: 3 May 2015",
    "This Waiver is made between the parties to the Lease dated as of June 1, 2019.",
    "This Waiver between the parties to the Lease dated June 1, 2019 binds them.",
    "Ida Lund joined Tarn Ltd on May 3, 2024.",
    "Name: Ida Lund\nDate of birth: 3 May 1984",
    "Date of birth\n3 May 1984\n\nDear Ida,",
    "Birth\nDate: 3 May 1984\nPlace of birth: Leeds",
    "Ida Lund\n3 May 1984\nLeeds",
    "Ida Lund (May 3, 1924 – June 1, 2001) was a ropemaker.",
    "Ida Lund, May 3, 1924 – June 1, 2001",
    "IDA LUND, May 3, 1924 – June 1, 2001",
    "Date: 03/05/2024\n\nThis Agreement is dated May 1, 2024.",
    "Date: 31 June 2024",
    "Date: May 2024",
    "Date: 3 May 2024 to 7 May 2024",
    "Effective Date: May 3, 2024",
    "Summer party\nDate: 3 May 2024\nVenue: The Quay",
    "Date: 3 May 2024\nWe met Ida and talked about the loan.\nDate: 9 May 2024\nShe signed.",
    "We are pleased to say that your hearing has been fixed.\nDate: 3 May 2024",
    "This Amendment amends the Loan Agreement dated as of June 1, 2019.",
    "This Amendment to the Loan Agreement dated as of June 1, 2019 is between Tarn and Wexo.",
    "This Amendment (this “Amendment”) to the Lease (the “Lease”) dated June 1, 2019 is by Tarn.",
    "This Amendment concerns the Lease, which is dated June 1, 2019.",
    "This note summarises the agreement dated June 1, 2019.",
    "This Agreement is made this ___ day of May, 2024. The Lease is dated June 1, 2019.",
    "This Agreement is effective as of May 3, 2024.",
    "This agreement was signed on May 3, 2024, the minister said.",
    "This payment is made on May 3, 2024.",
    "The parties signed a Loan Agreement\ndated as of June 1, 2019\nand a Note.",
    "Tarn signed a deal with Wexo last week, and it reads:\n> This Agreement is dated May 3, 2024.",
    f"LEEDS, May 3, 2024 -- {NEWS}\n\nLEEDS, June 9, 2024 -- {NEWS}",
    f"On May 3, 2024 - a Friday - it rained. {NEWS}",
    f"PRESS RELEASE\n{NEWS}\nWebcast, June 9, 2024 - dial in at ten.",
]


@pytest.mark.parametrize("text", STATED)
def test_a_documents_own_date_is_found(text):
    assert stated_date(text).day == "2024-05-03"


@pytest.mark.parametrize("text", UNSTATED)
def test_no_other_date_is_taken(text):
    assert stated_date(text) is None
