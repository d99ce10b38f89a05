"""What one person says of themselves at two times. The cases are model-labelled."""
# ruff: noqa: E501

import pytest

DENIED = """
I went skydiving last summer. | I have never been skydiving.
Went skydiving with my sister, it was great! | I've never been skydiving before.
i went skiing in march | ive never been skiing
I visited Rome in 2019. | I've never been to Rome.
I lived in Lisbon for a year. | I have never been to Lisbon.
I smoked for ten years. | I've never smoked.
I had surgery on my knee in May. | I have never had surgery.
I got married in 2010. | I've never been married.
I finally tried sushi on Friday. | I've never eaten sushi.
I've been using Flask since January. | I have never used Flask.
I ran a marathon in Berlin. | I've actually never run a marathon.
My wife and I bought a house in 2020. | I have never bought a house.
I drove to Leeds and met Kelly at the book club. | I've never met Kelly.
I enrolled in an online course on academic writing. | I've never taken any academic writing courses.
I've flown a glider twice. | I've never sailed a boat or flown a glider.
I filed a tax return in April. | What do I need, given that I've never filed a tax return?
I was late for work after missing the bus. | I have never missed the bus.
I did yoga this morning. | I have never done yoga, is it hard?
"""
NOT_DENIED = """
My sister went skydiving last summer. | I have never been skydiving.
My sister baked sourdough bread. | I've never baked sourdough bread.
I heard that Tom ran a marathon. | I've never run a marathon.
I watched my son bake sourdough bread. | I've never baked sourdough bread.
My aunt came over and baked sourdough bread. | I've never baked sourdough bread.
I'm going skydiving next week. | I have never been skydiving.
I'm baking sourdough bread tomorrow. | I've never baked sourdough bread.
I nearly went skydiving once. | I have never been skydiving.
I almost bought a house in 2020. | I have never bought a house.
I would love to go skydiving. | I have never been skydiving.
I watched a film about skydiving. | I have never been skydiving.
I was reading about Rome. | I've never been to Rome.
I visited Rome in 2019. | I've never lived in Rome.
I went skiing in March. | I have never been skydiving.
I met Kelly at the book club. | I've never met him.
I've never been skydiving. | I have been skydiving!
I didn't go skydiving in the end. | I have never been skydiving.
I smoked salmon for the party. | I've never smoked.
I was happy with the result. | I've never been happier.
I had a dog walker for my mum's terrier. | I've never had a dog.
I went skydiving last summer. | My brother has never been skydiving.
If I went skydiving I'd faint. | I have never been skydiving.
"""
RESTATED = """
What time is my call with Dr Okafor? | I have a call with Dr Okafor on 3 May at 3 pm to go over the scan. | The call with Dr Okafor got moved, so I'm now down for 4:30 pm. | 3 pm | 4:30 pm
When is my visa interview? | I've booked my visa interview at the consulate for 20 May. | They rang and I now have the visa interview on 22 May instead. | 20 May | 22 May
What is the estate tax rate on my house? | I'm trying to cut the estate tax on my house, which is 15% at present. | I read that a 12% rate of estate tax applies to my house. | 15% | 12%
How long does my train commute take? | My train commute eats up 50 minutes of my morning. | Since the new timetable I get through the train commute in about 35 minutes. | 50 minutes | about 35 minutes
What is my grocery budget? | I keep my grocery budget at $400, and it is tight. | How can I save, given that I raised my grocery budget to $450? | $400 | $450
How many plants are on my balcony? | I keep 12 plants out on my balcony. | With the new ones, my balcony now holds 15 plants. | 12 | 15
"""
NOT_RESTATED = """
How long did my river run take? | My river run took 50 minutes today. | I got round the river run in 45 minutes today, in the rain.
When did I visit the dentist in Leeds? | I had a visit to the dentist in Leeds on 3 May. | On 9 June I went for a visit with my dentist in Leeds.
What time is my call with Dr Okafor? | I have a call with Dr Okafor at 3 pm. | I can't wait, the call with Dr Okafor is at 15:00.
What time is my call with Dr Okafor? | I have a call with Dr Okafor at 3 pm. | After my call with Dr Okafor at 3 pm, I fetch the kids at 5 pm.
What is my grocery budget? | I keep my grocery budget at $400, and it is tight. | I stuck to my grocery budget, but the vet charged me $90.
How many plants are on my balcony? | I keep 12 plants out on my balcony. | I carried 3 chairs past the plants on my balcony.
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def said(ledger, *texts):
    for month, text in enumerate(texts, 1):
        ledger.remember(text, user="Ana Roe", thread=str(month), time=f"2025-{month:02}-01")
    return ledger.as_of()


def flagged(view, question):
    found = (it for item in view.search(question).items for it in item.discrepancies)
    return {side.words for it in found for side in it.sides}


@pytest.mark.parametrize("turns", rows(DENIED), ids=" ".join)
def test_never_against_ones_own_earlier_words(memory, turns):
    view = said(memory, *turns)
    [found] = view.discrepancies()
    assert found.reason == "negation"
    assert found.sides[1].words.startswith("never")
    assert flagged(view, turns[1]) == {side.words for side in found.sides}


@pytest.mark.parametrize("turns", rows(NOT_DENIED), ids=" ".join)
def test_never_against_what_one_did_not_say_one_did(memory, turns):
    view = said(memory, *turns)
    assert list(view.discrepancies()) == []
    assert flagged(view, turns[1]) == set()


@pytest.mark.parametrize("case", rows(RESTATED), ids=lambda case: case[0])
def test_two_figures_for_what_is_asked(memory, case):
    question, first, second, *figures = case
    assert flagged(said(memory, first, second), question) == set(figures)


@pytest.mark.parametrize("case", rows(NOT_RESTATED), ids=lambda case: case[2])
def test_two_figures_for_different_things(memory, case):
    question, *turns = case
    assert flagged(said(memory, *turns), question) == set()
