"""Asking the real registries, with the user's tokens, proxy and certificates."""

import base64
import binascii
import contextlib
import functools
import re
import ssl
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import httpx

from sandbox.doors.server import HttpRequest
from sandbox.errors import BadInput
from sandbox.proxies import naming_proxies
from sandbox.registries.addresses import is_file
from sandbox.registries.record import takes_gzip
from sandbox.registries.settings.found import PLACEHOLDER, Credential, RegistrySettings, text_of

_NOT_PASSED_ON = re.compile(
    r"proxy-.*|if-.*|host|connection|keep-alive|te|upgrade|expect|transfer-encoding|content-length"
)
"""Among them the conditions, since a record needs the whole answer."""
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\s\w+/=]+-----END CERTIFICATE-----")
_TIMEOUT = httpx.Timeout(300, connect=30).as_dict()
_MOST_REDIRECTS = 10


class Upstream:
    def __init__(self, settings: RegistrySettings) -> None:
        self._settings = settings
        self._transports: dict[tuple[str, str], httpx.AsyncHTTPTransport] = {}
        self.trusting: set[str] = set()
        """The hosts that were sent a secret, and so could repeat it."""

    @functools.cached_property
    def authorities(self) -> str:
        """The system's and the user's certificates, without whatever else their files hold."""
        usual = ssl.get_default_verify_paths()
        system = text_of(self._settings.path(usual.openssl_cafile))
        found = _CERTIFICATE.findall("\n".join([system, *self._settings.authorities]))
        return "".join(f"{certificate}\n" for certificate in dict.fromkeys(found))

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def open(self, url: str, request: HttpRequest) -> httpx.Response:
        """Redirects to storage are followed here, as their signed addresses must not be kept."""
        asked, headers = httpx.URL(url), dict(request.headers)
        for _ in range(_MOST_REDIRECTS):
            response = await self._send(asked, request, headers)
            if not response.has_redirect_location or request.method not in ("GET", "HEAD"):
                break
            target = asked.join(response.headers["location"])
            signed = target.query and target.netloc != asked.netloc
            if not (is_file(url) or signed) or "git-protocol" in headers:
                break
            await response.aclose()
            asked = target
            headers = {k: v for k, v in headers.items() if k not in ("authorization", "cookie")}
        return response

    async def _send(
        self, url: httpx.URL, request: HttpRequest, given: dict[str, str]
    ) -> httpx.Response:
        headers = {k: v for k, v in given.items() if not _NOT_PASSED_ON.fullmatch(k)}
        zipped = takes_gzip(request) and not is_file(str(url))
        headers["accept-encoding"] = "gzip" if zipped else "identity"
        if _is_placeholder(headers.get("authorization", "")):
            del headers["authorization"]
        # Whatever an install script is up to, it can only read with the user's tokens.
        reads = request.method in ("GET", "HEAD") or url.path.endswith("/git-upload-pack")
        for credential in self._credentials(str(url)) if reads else ():
            self.trusting.add(url.host)
            if credential.header:
                headers["authorization"] = credential.header
            else:
                real = url.raw_path.replace(PLACEHOLDER.encode(), credential.in_path.encode(), 1)
                url = url.copy_with(raw_path=real)
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
        sent = httpx.Request(
            request.method,
            url,
            headers=encoded,
            content=request.body or None,
            extensions={"timeout": _TIMEOUT},
        )
        transport = self._transport(url)
        # A server may close a waiting connection just as it is used again.
        with contextlib.suppress(*(httpx.RemoteProtocolError, httpx.ReadError) if reads else ()):
            return await transport.handle_async_request(sent)
        return await transport.handle_async_request(sent)

    def _credentials(self, url: str) -> list[Credential]:
        """The one that fits best comes last."""
        fitting = [one for one in self._settings.credentials if one.fit(url)]
        return sorted(fitting, key=lambda one: one.fit(url))

    def _transport(self, url: httpx.URL) -> httpx.AsyncHTTPTransport:
        key, proxies = (url.scheme, url.netloc.decode()), self._settings.proxies
        if key not in self._transports:
            proxy = proxies.get(url.scheme) or proxies.get("all")
            if proxy and proxy_bypass_environment(key[1], proxies):
                proxy = None
            with naming_proxies(httpx.InvalidURL):
                self._transports[key] = httpx.AsyncHTTPTransport(
                    verify=url.scheme == "https" and self._context(url.host),
                    proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}"),
                    limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
                )
        return self._transports[key]

    def _context(self, host: str) -> ssl.SSLContext:
        context = httpx.create_ssl_context(verify=host not in self._settings.unverified)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        for certificate in _CERTIFICATE.findall(self.authorities):
            with contextlib.suppress(ssl.SSLError):
                context.load_verify_locations(cadata=certificate)
        if own := self._settings.client_certificates.get(host):
            try:
                context.load_cert_chain(*own, password="")
            except OSError as error:
                raise BadInput(f"Your certificate {own[0]} cannot be used: {error}") from None
        return context


def _is_placeholder(header: str) -> bool:
    with contextlib.suppress(binascii.Error, ValueError):
        header += base64.b64decode(header.removeprefix("Basic ")).decode("latin-1")
    return PLACEHOLDER in header
