import json

from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.masking import SHORTEST, Mask, without_keys

SECRETS = st.text('XYZ"\\\né', min_size=4, max_size=12).map("Q{}W".format)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(SECRETS, st.booleans())
def test_a_secret_is_masked_as_written_and_as_json_escapes_it(secret, ascii_only):
    mask, data = Mask([secret]), {secret: [f"a {secret} b", 1]}
    assert mask(data) == {"[secret]": ["a [secret] b", 1]}
    assert json.loads(mask(json.dumps(data, ensure_ascii=ascii_only))) == mask(data)
    assert mask.is_in(json.dumps(data, ensure_ascii=False).encode())
    assert not mask.is_in(json.dumps(mask(data)).encode())


def test_a_secret_that_holds_another_leaves_no_part_behind():
    assert Mask(["abcdefgh", "abcdefgh-tail"])("abcdefgh-tail") == "[secret]"


def test_an_empty_or_short_value_masks_nothing():
    assert Mask([""])("none") == Mask(["none"], shortest=SHORTEST)("none") == "none"


def test_a_copied_file_also_loses_keys_that_no_setting_holds():
    assert without_keys(f"hunter22 ghp_{'a' * 30}.", ["hunter22"]) == "[removed] [removed]."
