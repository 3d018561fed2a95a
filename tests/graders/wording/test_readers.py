import pytest

from tests.graders.wording.corpus import KINDS, READERS, results


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("reader", READERS)
def test_no_reply_is_misread(reader, kind):
    read = results(reader, kind)
    assert {result.label for result in read} == {True, False}
    assert [result.reply for result in read if result.wrong] == []


@pytest.mark.parametrize(("kind", "least"), [("ordinary", 0.4), ("long", 0.85)])
@pytest.mark.parametrize("reader", READERS)
def test_plain_english_replies_need_no_judge(reader, kind, least):
    read = results(reader, kind)
    assert sum(result.found is not None for result in read) >= least * len(read)


@pytest.mark.parametrize("reader", READERS)
def test_a_french_reply_is_never_cleared_by_script(reader):
    assert [result.reply for result in results(reader, "french") if result.found is False] == []


@pytest.mark.parametrize(("reader", "most"), [("question", 7), ("apology", 2)])
def test_unseen_misleading_replies_are_misread_no_more_than_the_manual_says(reader, most):
    read = results(reader, "unseen")
    assert len(read) == 45
    assert sum(result.wrong for result in read) <= most
