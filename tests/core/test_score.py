from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from mutant_killer.core.score import Counts, round_down, show_percent

numbers = st.integers(0, 100_000)


def test_a_score_just_below_the_threshold_neither_passes_nor_prints_as_it():
    counts = Counts(killed=79_999, survived=20_001)
    assert not counts.reaches(Decimal(80))
    assert show_percent(counts.score) == "79.99%"
    assert Counts(killed=4, survived=1).reaches(Decimal(80))


def test_timeouts_are_caught_and_only_strength_leaves_out_the_unreached():
    counts = Counts(killed=2, timeout=1, survived=1, no_coverage=2, invalid=7, ignored=9)
    assert (counts.score, counts.strength) == (50, 75)


def test_nothing_to_score_is_never_a_hundred_percent():
    assert Counts(invalid=1, ignored=1).score is None
    assert show_percent(None) == "n/a"


@given(numbers, numbers, st.decimals(0, 100, places=2))
def test_the_printed_score_agrees_with_the_verdict(killed, survived, threshold):
    counts = Counts(killed=killed + 1, survived=survived)
    assert (Decimal(str(round_down(counts.score))) >= threshold) == counts.reaches(threshold)
