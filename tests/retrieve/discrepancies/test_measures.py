"""One measure or name in two spellings agrees, and one number of two units does not."""

import re

import pytest

DIFFERENT = """
Mr Okafor takes [5 mg|5 mcg] of warfarin daily.
Mr Okafor takes [5 mg|5 micrograms] of warfarin daily.
Mr Okafor takes [50 mcg|50 mg] of levothyroxine daily.
Mr Okafor takes [50µg|50mg] of levothyroxine daily.
Mr Okafor takes [five milligrams|five grams] of warfarin daily.
The sample tube holds [20 ml|20 microlitres] of serum.
The header tank holds [50 litres|50 cubic metres] of water.
The door seal is [3 millimetres|3 centimetres] thick.
The north field covers [12 acres|12 hectares].
The basic plan includes [50 megabytes|50 GB] of storage.
The office line runs at [100 Mbps|100 kbps].
The test laser draws [5 mW|5 MW] at peak.
The bathroom heater draws [900W|900 kilowatts] at peak.
The site battery stores [13 kWh|13 MWh].
The yard speed limit is [20 mph|20 km/h].
The supply cable carries [11 kV|11 volts].
The ferry crossing takes [60 minutes|an hour and a half].
The ferry crossing takes [half an hour|45 minutes].
The ferry crossing takes [1 hour 30 minutes|1 hour 32 minutes].
The tender was won by [Garrow Limited|Harlow Ltd].
"""
SAME = """
Mr Okafor takes [0.5 mg|500 mcg] of warfarin daily.
Mr Okafor takes [50 µg|50 micrograms] of levothyroxine daily.
The sample bottle holds [half a litre|500 ml] of serum.
The basic plan includes [1 terabyte|1024 GB] of storage.
The yard speed limit is [20 mph|32 kilometres per hour].
The new baby weighed [7 lb 4 oz|3.3 kg] at birth.
The ferry crossing takes [90 minutes|an hour and a half].
The ferry crossing takes [90 minutes|one and a half hours].
The ferry crossing takes [90 minutes|1½ hours].
The ferry crossing takes [90 minutes|1 hour 30 minutes].
The ferry crossing takes [80 minutes|an hour and twenty minutes].
The ferry crossing takes [150 minutes|two hours and a half].
The ferry crossing takes [30 minutes|half an hour].
The ferry crossing takes [15 minutes|a quarter of an hour].
The ferry crossing takes [45 minutes|three quarters of an hour].
The shop lease runs for [18 months|a year and a half].
The summer festival drew [500,000|half a million] visitors.
The summer festival drew [2,500,000|two and a half million] visitors.
The tender was won by [Garrow Limited|Garrow Ltd].
The tender was won by [Garrow Brothers|Garrow Bros].
The tender was won by [Garrow International|Garrow Intl].
The depot manager is based at [Mill Road|Mill Rd].
"""


def flagged(ledger, text):
    for side in "12":
        ledger.ingest(re.sub(r"\[(.*?)\|(.*?)\]", rf"\{side}", text), side)
    return len(ledger.as_of().discrepancies())


@pytest.mark.parametrize("text", DIFFERENT.strip().splitlines())
def test_these_differ(memory, text):
    assert flagged(memory, text) == 1


@pytest.mark.parametrize("text", SAME.strip().splitlines())
def test_these_agree(memory, text):
    assert flagged(memory, text) == 0


@pytest.mark.parametrize("verb", ["qualify for", "are eligible for", "are entitled to", "earn"])
def test_a_threshold_differs_whatever_the_verb_of_getting(memory, verb):
    memory.ingest(f"Orders over £40 {verb} free delivery.", "a")
    memory.ingest("orders over £60 get free delivery", "b")
    items = memory.as_of().search("When is delivery free?").items
    assert [it.reason for it in items[0].discrepancies] == ["amount"]
