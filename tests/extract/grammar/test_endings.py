"""An ending with no date ends the earlier claim, and leaves the past as it was."""

import pytest

WORKS = "I work at Orrin Glass Ltd."
ENDINGS = [
    "I quit Orrin Glass Ltd.",
    "I was dismissed by Orrin Glass Ltd.",
    "I have left Orrin Glass Ltd.",
    "I no longer work at Orrin Glass Ltd.",
    "I don't work at Orrin Glass Ltd any more.",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ending_succeeds_the_earlier_claim(memory, ending):
    memory.ingest(WORKS, "first", time="2024-01-10", speaker="Ana Roe")
    memory.ingest(ending, "then", time="2024-06-10", speaker="Ana Roe")
    assert memory.get("Ana Roe", "employer").status == "refuted"
    assert memory.as_of(valid_at="2024-03-01").get("Ana Roe", "employer").status == "supported"
    assert not memory.as_of().conflicts()


@pytest.mark.parametrize("ending", ENDINGS)
def test_in_a_source_with_no_time_an_ending_makes_what_it_ends_past(memory, ending):
    claims = memory.ingest(f"{WORKS} {ending}", "note", speaker="Ana Roe").claims
    assert {claim.modality for claim in claims if not claim.negated} == {"past"}


def test_an_ending_ends_nothing_if_the_source_says_that_it_holds_again(memory):
    memory.ingest(f"{ENDINGS[0]} {WORKS}", "note", time="2024-06-10", speaker="Ana Roe")
    assert memory.get("Ana Roe", "employer").status == "supported"


def test_a_title_that_is_held_now_and_was_in_another_job_is_no_conflict(memory):
    now, then = "is a professor at Tarn University", "was a professor at Leeds College until 2005"
    memory.ingest(f"Ana Roe {now}. She {then}.", "life")
    assert memory.get("Ana Roe", "job_title").status == "supported"
    assert not memory.as_of().conflicts()
