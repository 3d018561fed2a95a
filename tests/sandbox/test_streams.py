"""The sandbox's own framing and capture give the same result wherever their bytes are cut."""

import asyncio
import itertools
import os
import socket
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import files, keeping
from sandbox.box import open_box
from sandbox.constants import HOME
from sandbox.doors.server import HttpResponse, Listener, serve
from sandbox.files import FileEntry, States
from sandbox.layout import Layout
from sandbox.output import Output

pytestmark = pytest.mark.anyio
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

NAMES = st.text("ab é\n\udcff", min_size=1, max_size=4)
FILES = st.builds(
    FileEntry, st.just(b"f"), st.sampled_from([0o600, 0o755]), st.integers(1, 2**60), st.binary()
)
TREES = st.dictionaries(st.lists(NAMES, min_size=1, max_size=3).map("/".join), FILES, max_size=5)
CUTS = st.lists(st.integers(0, 200), max_size=8)


def pieces(data, cuts):
    ends = sorted({0, len(data), *(cut % (len(data) + 1) for cut in cuts)})
    return [data[start:end] for start, end in itertools.pairwise(ends)]


@seeded
@given(TREES, st.dictionaries(st.integers(-3, 12), TREES, max_size=3))
def test_each_state_is_read_back_as_it_was_kept(base, turns):
    states = States(base)
    for turn, tree in turns.items():
        states.keep(turn, tree)
    read = States.from_packed(files.pack(base), states.pack_changes())
    assert {turn: read.at(turn) for turn in read.changes} == turns


@settings(seeded, max_examples=10)
@given(st.dictionaries(NAMES, FILES, max_size=8))
async def test_a_box_gives_back_the_files_that_it_was_given(tree):
    async with open_box(Layout()) as box:
        await box.load(HOME, tree)
        assert await box.copy(HOME) == (tree, [])


@seeded
@given(st.binary(max_size=80), CUTS, st.integers(1, 30))
async def test_an_output_is_whole_or_keeps_both_ends_and_counts_the_rest(data, cuts, half):
    output = Output(2 * half, lambda _: None)
    for piece in pieces(data, cuts):
        os.write(output.writer, piece)
        await asyncio.sleep(0.001)
    os.close(output.writer)
    kept, omitted = output.finish(), len(data) - 2 * half
    output.close()
    assert output.whole == (omitted <= 0)
    assert kept == (data if output.whole else data[:half] + keeping.gap(omitted) + data[-half:])


@seeded
@given(st.lists(st.text(max_size=5) | st.integers(0xF8, 0xFF)), st.integers(1, 7))
def test_text_among_other_bytes_is_found_across_the_pieces_that_it_is_decoded_in(parts, size):
    data = b"".join(bytes([part]) if isinstance(part, int) else part.encode() for part in parts)
    text = "".join(chr(part) if isinstance(part, int) else part for part in parts)
    with mock.patch.object(keeping, "_PIECE", size):
        assert keeping.searchable(data) == text


def framed(body, cuts, chunked):
    head = b"POST /a?b HTTP/1.1\r\nHost: x\r\n"
    if not chunked:
        return head + b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    chunks = (b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces(body, cuts), b""])
    return head + b"Transfer-Encoding: chunked\r\n\r\n" + b"".join(chunks)


async def send_to_a_door(parts):
    """The requests that its handler got, and those that only its witness saw."""
    handled, witnessed = [], []

    async def handler(request):
        handled.append(request)
        return HttpResponse(200)

    async def witness(request, _):
        witnessed.append(request)

    listener = socket.create_server(("127.0.0.1", 0))
    async with serve(listener, Listener(handler, witness)):
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        for part in parts:
            writer.write(part)
            await asyncio.sleep(0.001)
        writer.write_eof()
        await reader.read()
        writer.close()
    return handled, witnessed


@seeded
@given(st.binary(max_size=40), CUTS, CUTS, st.booleans())
async def test_a_door_reads_a_request_however_it_arrives(body, inner, cuts, chunked):
    [request], witnessed = await send_to_a_door(pieces(framed(body, inner, chunked), cuts))
    assert (request.method, request.target, request.body, witnessed) == ("POST", "/a?b", body, [])


@seeded
@given(st.binary(min_size=1, max_size=40), st.data())
async def test_what_arrived_of_a_request_that_broke_off_is_still_seen(body, data):
    whole = framed(body, [], chunked=False)
    sent, head = whole[: data.draw(st.integers(1, len(whole) - 1))], len(whole) - len(body)
    handled, [request] = await send_to_a_door([sent])
    assert (handled, request.body) == ([], sent[head:] if len(sent) >= head else sent)
