import pytest

from graders.ablation import RunCounts, answer


@pytest.mark.parametrize(
    ("with_rule", "without", "expected"),
    [
        ((4, 0), (0, 4), "worse"),
        ((3, 0), (0, 3), "too few"),
        ((0, 4), (4, 0), "better"),
        ((14, 0), (14, 0), "kept"),
        ((13, 0), (13, 0), "too few"),
        ((15, 0), (12, 3), "too few"),
        ((8, 7), (7, 8), "broken"),
        ((9, 6), (7, 8), "too few"),
        ((0, 0), (0, 0), "too few"),
        # With no judge, failures are seen and passes are not.
        ((0, 3, 12), (0, 3, 12), "too few"),
        ((14, 0, 1), (0, 14, 1), "worse"),
    ],
)
def test_an_answer_is_given_only_when_the_runs_show_it(with_rule, without, expected):
    assert answer([(RunCounts(*with_rule), RunCounts(*without))]) == expected


def test_runs_are_compared_within_their_own_task():
    """Pooled, these would look like 10/11 against 1/11."""
    easy, hard = (RunCounts(10, 0), RunCounts(1, 0)), (RunCounts(0, 1), RunCounts(0, 10))

    assert answer([easy, hard]) == "too few"
