"""Which words cast doubt on which value. Nothing is extracted, so no rule of extraction helps."""

import json
from pathlib import Path

import pytest

from claimledger.english.typed import plain
from claimledger.extract import built_in_predicate
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate
from claimledger.retrieve.unread.replies import signs_in
from claimledger.retrieve.unread.sentences import Subject, Text, text_of
from claimledger.retrieve.unread.topic import Topic

CASES = Path(__file__).with_name("cases")


def topic(name, value, value_type="text", **defined):
    predicate = Predicate(name, **defined) if defined else built_in_predicate(name)
    return Topic(predicate or Predicate(name), ((value,),), value_type)


def is_doubted(about, turns):
    texts = [
        Text(entry, SourceBody("turn", "user", "fact", turn["content"], speaker=turn["role"]))
        for entry, turn in enumerate(turns)
    ]
    spoken = (text for text in texts[1:] if text.body.speaker == "user")
    signs = [
        sign
        for text in spoken
        for sign in signs_in(text, about, lambda it: texts[it.entry - 1] if it.entry else None)
    ]
    return bool(signs and signs[-1].reason)


def is_doubted_by(case):
    about = topic(case["predicate"], case["old"], "date" if "date" in case["predicate"] else "text")
    return is_doubted(about, [{"role": "user", "content": case["first"]}, *case["then"]])


def read(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", read("updates.jsonl"), ids=lambda case: case["id"])
def test_a_change_casts_doubt_and_a_control_does_not(case):
    assert is_doubted_by(case) == case["changed"]


@pytest.mark.parametrize(
    ("name", "most_missed", "most_disturbed"),
    [
        ("updates-written.jsonl", 2, 9),
        ("updates-indirect.jsonl", 0, 3),
        ("updates-varied.jsonl", 7, 1),
        ("updates-oblique.jsonl", 6, 14),
        ("updates-late.jsonl", 5, 5),
        ("updates-blind.jsonl", 0, 0),
    ],
)
def test_few_of_the_other_cases_are_judged_wrongly(name, most_missed, most_disturbed):
    wrong = [case for case in read(name) if is_doubted_by(case) != case["changed"]]
    assert len([case for case in wrong if case["changed"]]) <= most_missed
    assert len([case for case in wrong if not case["changed"]]) <= most_disturbed


def rows(listed):
    """Lines that start with + cast doubt, and those with - do not. Any other names their topic."""
    heading = []
    for line in listed.strip().splitlines():
        if line[0] in "+-":
            yield pytest.param(*heading, line[2:], line[0] == "+", id=line[2:50])
        else:
            heading = line.split(" | ")


DOCUMENTS = """
Tarn Ltd | ceo | Dana Royle | entity
+ Tarn Ltd said on Monday that its chief executive would step aside.
+ There has been a shake-up at Tarn Ltd. Dana Royle is out.
+ Tarn is searching for a new CEO.
+ Tarn Ltd's board ousted Ms Royle last night.
+ Omar Lind takes the reins at Tarn Ltd.
+ Tarn Ltd CEO Omar Lind declined to comment.
+ Tarn Ltd (the "Company") makes rope. It is old. The Company is searching for a CEO.
+ Dana Royle, who has run Tarn Ltd for a decade, is to retire.
+ Tarn Limited is under new leadership.
+ The CEO of Tarn Ltd was shown the door.
+ Rumours say Tarn Ltd may replace its CEO.
+ Tarn Ltd announced a change of chief executive.
- Tarn Ltd's CEO, Dana Royle, opened a new factory.
- Dana Royle, chief executive of Tarn Ltd, said that sales rose.
- Tarn Ltd sells rope to Wexo Inc, whose CEO resigned.
- Wexo Inc's CEO resigned.
- Tarn Ltd said that Wexo Inc's CEO had resigned.
- Tarn Ltd hired the former CEO of Wexo Inc as an adviser.
- Tarn Ltd's CFO resigned.
- If the CEO of Tarn Ltd resigns, she is paid for a year.
- Tarn Ltd appointed Dana Royle as CEO in 2019.
- Tarn Ltd won a contract.
Tarn Ltd | headquarters | Aberdeen | entity
+ Tarn Ltd is packing up and heading to Dundee.
+ Tarn Ltd has shifted its head office.
+ Tarn Ltd, now run from Leeds, makes rope.
+ Tarn Ltd relocates to Oslo.
+ Leeds-based Tarn Ltd makes rope.
- Tarn Ltd opened a shop in Leeds.
- Tarn Ltd's headquarters in Aberdeen hosted a party.
Tarn Ltd | parent_organization | Wexo Inc | entity
+ Tarn Ltd has changed hands.
+ Wexo has offloaded Tarn Ltd.
+ Brine plc completed its takeover of Tarn Ltd.
+ Tarn Ltd is no longer part of the group.
- Tarn Ltd sold more rope last year.
- Tarn Ltd bought a ship.
- Tarn Ltd was acquired by Wexo Inc.
Tarn Ltd | auditor | Marsh Roe LLP | entity
+ Tarn Ltd has put its audit out to tender.
+ Marsh Roe has resigned, Tarn Ltd said.
+ Tarn Ltd changed auditors.
- Tarn Ltd's auditor, Marsh Roe LLP, signed the accounts.
Tarn Ltd | director | Ida Lund | entity
+ Tarn Ltd thanked Ida Lund, who will not stand for re-election.
+ Tarn Ltd noted the departure of Ms Lund.
- Tarn Ltd said that Omar Lind had resigned from its board.
Tarn Ltd | supplier | Brine Fibres Ltd | entity
+ Tarn Ltd has dropped Brine Fibres.
+ Tarn Ltd no longer buys from Brine.
- Tarn Ltd praised Brine Fibres Ltd.
Tarn Ltd | employees | 1200 | number
+ Tarn Ltd is to cut 300 jobs.
+ Headcount at Tarn Ltd is down to 950.
- Tarn Ltd thanked its 1,200 staff.
Tarn Ltd | iban | GB82WEST12345698765432 | text
+ Please note that Tarn Ltd's bank details have changed.
+ Tarn Ltd asks that invoices be paid to GB66 TARN 6011 2290 4471 08.
Tarn Ltd | inception | 1998 | date
+ Tarn Ltd was in fact founded in 1989.
- Tarn Ltd founded a new division in 2020.
Ana Roe | address | 14 Harbour Road, Bristol BS1 4RN | text
+ Ana Roe rang to say that she has moved.
+ Post to Ana Roe was returned undelivered.
+ Called Ana Roe. She is no longer at Harbour Road.
+ Ana Roe asked us to update her address.
+ Ana Roe is now at 3 Mill Lane, Leeds.
- Ana Roe's sister has moved house.
- Ana Roe said that Lev Marsh has moved house.
- I have moved house, Ana Roe.
Ana Roe | employer | Kelpworks Ltd | entity
+ Ana Roe was let go in May.
+ Ana Roe has a new job.
+ Kelpworks Ltd and Ana Roe have parted company.
- Ana Roe's husband lost his job.
"""


@pytest.mark.parametrize(
    ("subject", "predicate", "value", "value_type", "text", "doubts"), list(rows(DOCUMENTS))
)
def test_a_document_that_names_the_subject(subject, predicate, value, value_type, text, doubts):
    body = SourceBody("note", "document", "fact", text)
    named = text_of(1, body, Subject((name_key(subject),), None))
    signs = signs_in(named, topic(predicate, value, value_type), lambda _: None) if named else ()
    assert any(sign.reason for sign in signs) == doubts


OWN = """
credit_limit | 5000 GBP | money | overdraft
+ they put my credit limit up
+ my limit is £7,500
+ the overdraft got cut last month
+ its £6000 now
+ credit limit: 8k
+ What limit would you like? // 9000
- my credit limit is £5,000
- what is my credit limit
- I paid £40 for lunch.
- my wifes credit limit went up
- The speed limit has changed on our road.
favourite_colour | green | text | colour
+ my favourite colour is blue
+ changed my mind about my favourite colour
+ not green anymore
+ Is green still your favourite colour? // nah
- my favourite colour is green
- The light went green.
shoe_size | 6 | number | shoes
+ my shoe size is 7 these days
+ Shoe size was wrong, sorry.
- I have 3 cats.
renewal_date | 2025-11-01 | date | renew
+ my policy renews on 3 December
+ the renewal date has been moved
- my renewal date is 1 November
- I went to Rome on 3 May.
delivery_slot | 14:00 | time | delivery
+ can you make the delivery 4pm
- the delivery slot is 2pm
- I got up at 7am.
notice | 30 days | duration | notice
+ my notice is now two months
- I waited 3 days.
backup_contact | lev@example.org | text | emergency
+ my backup contact is jo@example.org
- My email is ana@example.org.
dentist | Dr Okafor | entity | dental
+ ive switched dentists
+ I don't see Dr Okafor any more.
+ my dentist is dr patel
- I saw the dentist today.
"""


@pytest.mark.parametrize(
    ("name", "value", "value_type", "keyword", "said", "doubts"), list(rows(OWN))
)
def test_a_callers_own_predicate(name, value, value_type, keyword, said, doubts):
    about = topic(name, value, value_type, cardinality="one", keywords=(keyword,))
    question, _, answer = said.rpartition(" // ")
    turns = [{"role": "assistant", "content": question}, {"role": "user", "content": answer}]
    assert is_doubted(about, turns) == doubts


PROFILE = """
plan | Bronze tier
+ ive gone up to silver
+ cancelled my subscription
- i plan to call later
income | 42k a year
+ im on 45k now
+ my hours were cut
- i earn 42k
allergy | penicillin
+ turns out im not allergic to penicillin
- im also allergic to nuts
medication | metformin
+ doctor took me off metformin
- i need more metformin
marital_status | divorced
+ got married in may
has | mortgage
+ paid off the mortgage
- she has a new car
"""


@pytest.mark.parametrize(("name", "value", "said", "doubts"), list(rows(PROFILE)))
def test_a_value_of_the_profile(name, value, said, doubts):
    turns = [{"role": "assistant", "content": "Hello."}, {"role": "user", "content": said}]
    assert is_doubted(topic(name, value), turns) == doubts


def test_the_endings_of_a_profiles_values():
    cases = [it.values for it in rows((CASES / "endings.txt").read_text("utf-8"))]
    assert len(cases) > 300
    hello = {"role": "assistant", "content": "Hello."}
    wrong = [
        said
        for name, value, said, doubts in cases
        if is_doubted(topic(name, value), [hello, {"role": "user", "content": said}]) != doubts
    ]
    assert wrong == ["gave up the electrical work years back"]  # taken for a thing of long ago


DETAILS = {"address": "4 Mill Lane, Leeds", "phone": "07700 900123", "email": "ana@example.org"}


@pytest.mark.parametrize(
    ("said", "doubted"),
    [
        ("I need to update my details", {"address", "phone", "email"}),
        ("Your records are out of date.", {"address", "phone", "email"}),
        ("Your records are out of date. My postcode is wrong.", {"address"}),
        ("The details on my bill are wrong.", set()),
        ("My details have not changed.", set()),
        ("My sister's details are wrong.", set()),
        ("Has anything changed? // only my mobile", {"phone"}),
        ("My letters are still going to Mill Lane, where nobody opens them.", {"address"}),
        ("Please send it to 4 Mill Lane.", set()),
    ],
)
def test_a_turn_that_faults_the_record_doubts_the_details_that_it_may_mean(said, doubted):
    question, _, answer = said.rpartition(" // ")
    turns = [{"role": "assistant", "content": question}, {"role": "user", "content": answer}]
    assert {it for it in DETAILS if is_doubted(topic(it, DETAILS[it]), turns)} == doubted


def test_typing_is_put_in_one_form():
    assert plain("Ive movd, u cant use my adress any more!") == (
        "i have moved , you can not use my address anymore"
    )
    assert plain("I’ve loved Ana's movie") == "i have loved ana s movie"
