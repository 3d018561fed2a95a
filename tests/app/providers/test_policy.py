"""Which kind of failure each server's words stand for."""

import random

import pytest

from app.providers.policy import ProviderFailure

VLLM = (
    "This model's maximum context length is 32768 tokens. However, you requested {asked} output "
    "tokens and your prompt contains {read} input tokens."
)


def failure(status, message="It failed.", headers=None, **more):
    return ProviderFailure.reported({"error": {"message": message, **more}}, status, headers)


@pytest.mark.parametrize(
    "message",
    [
        "prompt is too long: 250000 tokens > 200000 maximum",
        "Input is too long for requested model.",
        "Your input exceeds the context window of this model",
        "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
        "the input token count is 32825 but model only supports up to 32768",
        "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
        "Please reduce the length of the messages.",
        "prompt token count of 99000 exceeds the limit of 64000",
        "Input length 131393 exceeds the maximum allowed input length of 131040 tokens.",
        "Input prompt (2716 tokens) is too long and exceeds limit of 2048",
        "Range of input length should be [1, 30720]",
        "Your request exceeded model token limit: 262144",
        "The input (263000 tokens) is longer than the model's context length (262144 tokens).",
    ],
)
def test_a_full_context_is_known_in_each_servers_words_and_inside_a_gateways(message):
    assert failure(400, message).cause == "context"
    for raw in (message, {"error": {"message": message}}):
        for status in (200, 400, 502):
            wrapped = failure(status, "Provider returned error", metadata={"raw": raw})
            assert (wrapped.cause, wrapped.retry) == ("context", False)


@pytest.mark.parametrize(
    ("status", "message", "more", "kind"),
    [
        (429, "No.", {"details": {"error_code": "enforced_spend_limit_reached"}}, "cap"),
        (400, "No.", {"details": {"error_code": "contract_spend_limit_reached"}}, "cap"),
        (429, "No.", {"code": "project_spend_limit_exceeded"}, "cap"),
        (429, "No.", {"code": "credit_balance_exhausted"}, "cap"),
        (429, "No.", {"type": "insufficient_quota"}, "cap"),
        (400, "Your credit balance is too low to access the API.", {}, "cap"),
        (400, "You have reached your specified workspace API usage limits.", {}, "cap"),
        (402, "No.", {}, "cap"),
        (429, "No.", {"headers": {"anthropic-ratelimit-unified-status": "rejected"}}, "cap"),
        (402, "Too much is in flight.", {"headers": {"retry-after": "2"}}, "outage"),
        (429, "No.", {"details": {"error_code": "ramp_limit_exceeded"}}, "outage"),
        (429, "You exceeded your current quota, check your plan and billing.", {}, "outage"),
        (429, "Too many input tokens, please wait.", {}, "outage"),
        (400, "ThrottlingException: Too many input tokens, please wait.", {}, "outage"),
        (500, "context deadline exceeded", {}, "outage"),
        (403, "The daily token limit is reached.", {}, "refused"),
        (413, "Request too large on tokens per minute (TPM)", {}, "refused"),
        (400, "Unsupported parameter: 'max_tokens' is not supported.", {}, "refused"),
        (400, "No.", {"code": "content_filter"}, "blocked"),
        (400, "Output blocked by content filtering policy", {}, "blocked"),
        (200, "Context size has been exceeded.", {}, "crowded"),
        (500, "Failed to parse input at pos 9: insufficient_quota context size", {}, "malformed"),
        (400, "messages.1.content.0.tool_use.name: at most 200 characters", {}, "own_call"),
    ],
)
def test_each_error_has_its_kind(status, message, more, kind):
    assert failure(status, message, **more).kind == kind


@pytest.mark.parametrize(
    ("message", "asked", "fewer"),
    [
        (VLLM.format(asked=32000, read=900), 32000, 31867),
        (VLLM.format(asked=32000, read="at least 769"), 32000, 16000),
        (VLLM.format(asked=256, read="at least 32513"), 256, None),
        (VLLM.format(asked=32000, read=32700), 32000, None),
        ("maximum context length is 8192 (54 in the messages, 8192 in the completion)", None, 8137),
        ("input length and `max_tokens` exceed context limit: 9000 + 8000 > 10000", 8000, 999),
        ("max_tokens: 32000 > 8192, which is the maximum allowed", 32000, 8192),
        ("max_tokens is too large: 32000.", 32000, 16000),
        ("prompt is too long: 250000 tokens > 200000 maximum", 32000, None),
    ],
)
def test_fewer_tokens_are_asked_for_only_where_that_can_help(message, asked, fewer):
    assert failure(400, message).fewer_tokens(asked) == fewer


def test_any_body_is_read_and_asking_for_fewer_comes_to_an_end():
    chance = random.Random(1)
    words = [*VLLM.split(), "at least", "max_tokens:", ">", "+", "900", "32768", "9" * 5000]
    keys = ["error", "message", "code", "details", "error_code", "metadata", "raw", "type"]

    def value(depth):
        text = " ".join(chance.choices(words, k=chance.randrange(30)))
        if depth == 0 or chance.random() < 0.3:
            return chance.choice([text, text, None, 7, []])
        fields = {key: value(depth - 1) for key in chance.sample(keys, 3)}
        return chance.choice([fields, [fields]])

    for _ in range(300):
        found, asked = ProviderFailure.reported(value(3), chance.choice([200, 400, 500])), 32000
        assert len(str(found)) < 700
        for _ in range(10):
            asked = asked and found.fewer_tokens(asked)
        assert asked in (None, *[found.fewer_tokens(None)])
