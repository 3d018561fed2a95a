"""A provider's stream means the same wherever it is cut into chunks, and nothing if it breaks."""

import io
import itertools
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sandbox.evidence import ModelCall, Reply, ToolCall
from tests.doubles.anthropic import Message, call, say, script, think
from tests.doubles.user import talk

pytestmark = pytest.mark.anyio
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

# Characters of two to four bytes, and those at which `str.splitlines` would end a line.
TEXTS = st.text('é漢🙂\u2028\x85\r\n":\\ d', max_size=8).map("<{}>".format)
NOTE = {"name": "note", "description": "Keeps a note.", "replies": [{"result": "Kept."}]}


@pytest.fixture(params=["anthropic", "openai"])
def play(request, attempt):
    """Plays a thought, a call and a reply. `cut` turns each stream's bytes into HTTP chunks."""
    double = request.getfixturevalue(request.param)

    class Chunking(double._server.RequestHandlerClass):
        def _send(self, asked, answer):
            wire, self.wfile = self.wfile, io.BytesIO()
            super()._send(asked, answer)
            stream, self.wfile = self.wfile.getvalue().partition(b"\r\n\r\n")[2], wire
            wire.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n")
            wire.write(b"Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n")
            for chunk in [*filter(None, double.cut(unescaped(stream))), b""]:
                wire.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    double._server.RequestHandlerClass = Chunking

    async def play(text, cut):
        first = Message([think(text), *call("note", text=text).blocks], "tool_use")
        double.cut, double.models["small"] = cut, script(first, say(text))
        evidence = await attempt(f"{request.param}:small", talk(tools=[NOTE]))
        assert evidence.ending.cause == "finished", evidence.ending
        assert [event.arguments for event in evidence.of(ToolCall)] == [{"text": text}]
        assert [event.text for event in evidence.of(Reply)] == [text]
        return evidence.of(ModelCall)

    return play


def unescaped(stream):
    """With its characters as UTF-8, as real servers send them, so that a cut can fall in one."""

    def plain(found):
        return json.dumps(json.loads(found[0]), ensure_ascii=False).encode()

    return re.sub(rb"(?<=data: )\{.*", plain, stream)


@seeded
@given(TEXTS, st.lists(st.integers(1, 40), min_size=1), st.sampled_from([b"\n", b"\r\n"]))
async def test_an_answer_is_the_same_in_any_chunks(play, text, sizes, line_end):
    def cut(stream):
        source = io.BytesIO(stream.replace(b"\n", line_end))
        return itertools.takewhile(bool, map(source.read, itertools.cycle(sizes)))

    calls = await play(text, cut)
    assert [(one.thinking, one.usage.output) for one in calls] == [(text, 20), ("", 20)]


@seeded
@given(TEXTS, st.integers(0, 1), st.integers(0, 5000))
async def test_a_stream_that_ends_at_any_point_never_passes_for_an_answer(play, text, which, end):
    streams = itertools.count()

    def cut(stream):
        return [stream[: end % len(stream)] if next(streams) == which else stream]

    await play(text, cut)


@pytest.mark.parametrize("text", ["context-window", "content_filter", "tool_use_failed"])
async def test_a_garbled_stream_is_an_outage_whatever_the_model_was_saying(play, text):
    streams = itertools.count()

    def cut(stream):
        assert text.encode() in stream
        garbled = stream.replace(text.encode(), text.encode() + b"\xff")
        return [garbled if next(streams) == 1 else stream]

    assert [one.stop_reason for one in await play(text, cut)] == ["tool_use", "end_turn"]
