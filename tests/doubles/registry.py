"""A package registry on loopback, for npm and for Python, with tiny packages made as it is told."""

import base64
import gzip
import hashlib
import io
import json
import os
import secrets
import ssl
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import trustme

ROOT = Path(__file__).parents[2]
MANAGERS = [ROOT / ".tools/node/node_modules/.bin", ROOT / ".tools/uv/bin"]
"""Where `scripts/test --full` puts pnpm, yarn and uv."""
_THEIR_VARIABLES = ("NPM_", "PNPM_", "YARN_", "PIP_", "UV_", "POETRY_", "COREPACK_", "XDG_", "GO")

BACKEND = """
import os, tomllib, zipfile

def build_editable(folder, *_, **__):
    project = tomllib.load(open("pyproject.toml", "rb"))["project"]
    name, version = project["name"], project["version"]
    about = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n"
    about += "".join(f"Requires-Dist: {one}\\n" for one in project.get("dependencies", []))
    info, wheel = f"{name}-{version}.dist-info", f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{wheel}", "w") as out:
        out.writestr(f"{name}.pth", os.getcwd())
        out.writestr(f"{info}/METADATA", about)
        out.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        out.writestr(f"{info}/RECORD", "")
    return wheel

build_wheel = build_editable
"""
"""A build backend, so that a project can be installed with none from outside."""


class Asked(NamedTuple):
    method: str
    path: str
    authorization: str


class PackageRegistry:
    """`pages` holds each path's status, headers and body, and a test may add to it."""

    def __init__(self, *, private=False, https=False):
        self.token = secrets.token_hex(16) if private else ""
        self.pages, self.asked, self._versions = {}, [], {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.registry, self.authority = self, ""
        if https:
            authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert("localhost").configure_cert(context)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
            self.authority = authority.cert_pem.bytes().decode()
        self.url = f"http{'s' * https}://localhost:{self._server.server_port}"
        self.npm, self.simple = f"{self.url}/npm/", f"{self.url}/python/simple/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, body, kind="application/octet-stream"):
        body = body.encode() if isinstance(body, str) else body
        self.pages[path] = 200, {"Content-Type": kind}, body

    def add_npm(self, name, version="1.0.0", code=None, **manifest):
        """Its module exports its name, unless `code` says otherwise."""
        manifest |= {"name": name, "version": version}
        code = code or f"module.exports = {json.dumps(name)};\n"
        data = tarball({"package/package.json": json.dumps(manifest), "package/index.js": code})
        path = f"/npm/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        sums = {
            "integrity": "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode(),
            "shasum": hashlib.sha1(data).hexdigest(),
        }
        versions = self._versions.setdefault(f"npm:{name}", {})
        versions[version] = manifest | {"dist": {"tarball": self.url + path, **sums}}
        page = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        page["time"] = dict.fromkeys(versions, "2020-01-01T00:00:00.000Z")
        self.serve(path, data)
        self.serve(f"/npm/{name}", json.dumps(page), "application/json")

    def add_python(self, name, version="1.0.0", code=None, requires=()):
        """Its module holds `NAME`, unless `code` says otherwise."""
        module, packed = name.replace("-", "_"), io.BytesIO()
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        info = f"{module}-{version}.dist-info"
        contents = {
            f"{module}.py": code or f"NAME = {name!r}\n",
            f"{info}/METADATA": about + "".join(f"Requires-Dist: {one}\n" for one in requires),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }
        contents[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in contents)
        with zipfile.ZipFile(packed, "w") as wheel:
            for path, text in contents.items():
                wheel.writestr(zipfile.ZipInfo(path), text)
        file = f"{module}-{version}-py3-none-any.whl"
        link = f"../../files/{file}#sha256={hashlib.sha256(packed.getvalue()).hexdigest()}"
        links = self._versions.setdefault(f"pypi:{name}", {})
        links[version] = f'<a href="{link}">{file}</a>'
        self.serve(f"/python/files/{file}", packed.getvalue())
        page = "<!DOCTYPE html>" + "".join(links.values())
        self.serve(f"/python/simple/{name}/", page, "text/html")

    def use(self, home, monkeypatch):
        """Make `home` that of a user whose npm, pnpm, yarn, pip and uv ask this registry alone."""
        for name in list(os.environ):
            if name.upper().startswith(_THEIR_VARIABLES) or name.upper().endswith("_PROXY"):
                monkeypatch.delenv(name)
        simple = self.simple.replace("://", f"://dev:{self.token}@" if self.token else "://")
        login = f"{self.npm.partition(':')[2]}:_authToken={self.token}\n" * bool(self.token)
        trust = f"cafile={home}/authority.pem\n" * bool(self.authority)
        written = {
            ".npmrc": f"registry={self.npm}\nfetch-retries=0\n{login}{trust}",
            ".yarnrc": f'registry "{self.npm}"\n' + trust.replace("=", " ", 1),
            ".config/pip/pip.conf": f"[global]\nindex-url = {simple}\nextra-index-url =\n",
            ".config/uv/uv.toml": f'[[index]]\nurl = "{simple}"\ndefault = true\n',
            "authority.pem": self.authority,
        }
        for path, text in written.items():
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text(text)
        for name in ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT") if self.authority else ():
            monkeypatch.setenv(name, str(home / "authority.pem"))
        monkeypatch.setenv("HOME", str(home))
        monkeypatch.setenv("PATH", ":".join([*map(str, MANAGERS), "/usr/bin", os.environ["PATH"]]))

    def admits(self, authorization):
        scheme, _, given = authorization.partition(" ")
        if scheme == "Basic":
            given = base64.b64decode(given).decode().partition(":")[2]
        return not self.token or self.token in (given, authorization)


def tarball(contents):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, text in contents.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return gzip.compress(packed.getvalue(), mtime=0)


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        registry, authorization = self.server.registry, self.headers.get("Authorization", "")
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        registry.asked.append(Asked(self.command, unquote(self.path), authorization))
        status, headers, body = registry.pages.get(unquote(self.path), (404, {}, b"{}"))
        if not registry.admits(authorization):
            status, headers, body = 401, {"WWW-Authenticate": 'Basic realm="packages"'}, b"{}"
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            headers, body = headers | {"Content-Encoding": "gzip"}, gzip.compress(body, mtime=0)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command != "HEAD" else b"")
        self.close_connection = "Content-Length" in headers

    do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass
