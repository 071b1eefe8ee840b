import pytest

from soundrobot.scoring.figures import mean_of_rates, per_hour, rate


def test_intervals_match_the_published_tables():
    assert rate("", [True] * 81 + [False] * 182).interval == pytest.approx((25.53, 36.62), abs=0.01)  # Newcombe, 1998
    assert per_hour("", 0, 1.0).interval == pytest.approx((0, 3.69), abs=0.03)
    assert per_hour("", 10, 2.0).interval == pytest.approx((4.80 / 2, 18.39 / 2), abs=0.03)


def test_a_rare_word_counts_as_much_as_a_common_one():
    assert mean_of_rates("", [rate("", [True] * 99), rate("", [False])]).value == 50
