"""The opener, on seeded random nestings of what the standard library packs."""

import base64
import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest

from sandbox import opener
from sandbox.opener import Opener

SECRET = b"sk-1+2/3 \xc3\xa9"


def tarred(data):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        member = tarfile.TarInfo("f")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def zipped(method):
    def pack(data):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive:
            archive.writestr("first", b"first " * 50)
            archive.writestr("f", data)
        return out.getvalue()

    return pack


def multipart(data):
    return b"--b\r\nContent-Disposition: form-data; name=f\r\n\r\n" + data + b"\r\n--b--\r\n"


STREAMS = [gzip.compress, bz2.compress, lzma.compress]
STREAMS += map(zipped, (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED, zipfile.ZIP_BZIP2))


def test_a_secret_comes_out_of_any_nesting():
    chance = random.Random(12)
    for _ in range(150):
        data = b"".join([chance.randbytes(300), b"padding " * 40, SECRET, chance.randbytes(300)])
        for pack in chance.choices([*STREAMS, tarred, multipart], k=chance.randrange(1, 5)):
            data = pack(data)
        data = chance.choice([bytes, base64.b64encode, base64.encodebytes])(data)
        opening = Opener(opener.SENT, 1 << 20)
        assert SECRET in opening.open(data)
        assert opening.status == opener.WHOLE


def test_a_damaged_stream_hides_nothing_that_follows_it():
    chance = random.Random(12)
    for _ in range(300):
        packed = chance.choice(STREAMS)(chance.randbytes(50) * 20)
        data = packed[: chance.randrange(len(packed))] + gzip.compress(SECRET * 9)
        assert SECRET in Opener(opener.SENT, 1 << 28).open(data)


@pytest.mark.parametrize("pack", STREAMS[:4])
def test_no_more_is_inflated_than_there_is_room_for(pack):
    opening = Opener(opener.FILE, 10_000)
    assert len(opening.open(pack(pack(bytes(1 << 20))))) < 30_000
    assert opening.status == opener.TOO_LARGE


def test_what_cannot_be_opened_is_said_to_be_sealed():
    opening = Opener(opener.FILE, 10_000)
    opening.open(zipped(zipfile.ZIP_LZMA)(SECRET))
    assert opening.status == opener.SEALED


@pytest.mark.parametrize("text", [b'{"a": "1+2", "sha": "%b"}' % (b"0f" * 20), b"a=b&c=d", b""])
def test_ordinary_text_is_left_as_it_is_and_needs_no_box(text):
    assert opener.decoded(text, opener.FORM) == text
    assert not opener.looks_packed(text, opener.FORM)
