"""Any proxy setting gives a client that works, or an error that names it."""

import contextlib
import os
import select
import socket
import socketserver
import threading

import pytest

from app.settings import Settings
from app.worker.source import connect
from sandbox.errors import BadInput
from sync.connection import Unreachable


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)


@contextlib.contextmanager
def proxy(talk):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            talk(self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def version():
    with connect(Settings.load()) as connection:
        return connection.version


def test_a_socks_proxy_is_used_unless_no_proxy_names_langfuse(langfuse, monkeypatch):
    ports = []

    def socks(client):
        client.recv(99)
        client.sendall(b"\5\0")
        ports.append(int.from_bytes(client.recv(99)[-2:]))
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", ports[-1])) as server:
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if ready is client else client).sendall(data)

    with proxy(socks) as address:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        assert version() == langfuse.version and len(ports) == 1
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert version() == langfuse.version and len(ports) == 1


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_a_proxy_that_does_not_speak_socks_is_named(langfuse, monkeypatch, answer):
    with proxy(lambda client: (client.recv(99), client.sendall(answer))) as address:
        monkeypatch.setenv("all_proxy", f"socks5://{address}")
        with pytest.raises(Unreachable, match="all_proxy"):
            version()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks4://ann:hunter2@127.0.0.1:9"),
        ("all_proxy", "socks://127.0.0.1:9"),
        ("HTTPS_PROXY", "http://ann:hunter2@127.0.0.1:port"),
        ("HTTP_PROXY", "http://[::1"),
        ("NO_PROXY", "localhost,[::1]"),
        ("no_proxy", "::1/128"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named_without_its_password(
    langfuse, monkeypatch, name, value
):
    monkeypatch.setenv(name, value)
    with pytest.raises(BadInput, match=name) as raised:
        version()
    assert "hunter2" not in str(raised.value)
