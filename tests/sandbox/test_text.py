import pytest

from sandbox.text import listed, plural


@pytest.mark.parametrize(("number", "words"), [(0, "0 runs"), (1, "1 run"), (1200, "1,200 runs")])
def test_a_count_agrees_with_its_noun(number, words):
    assert plural(number, "run") == words


def test_a_long_list_says_how_many_it_leaves_out():
    assert listed(["a", "b"], 2) == "a, b"
    assert listed(["a", "b", "c"], 2) == "a, b and 1 more"
