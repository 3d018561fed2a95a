"""The certificate authority of the HTTPS doors. It is made once a process, and never stored."""

import functools
import importlib
import ssl
from typing import TYPE_CHECKING

from sandbox.files import Tree, file

if TYPE_CHECKING:
    import trustme

BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
TRUSTING = dict.fromkeys(
    (
        "SSL_CERT_FILE",
        "CURL_CA_BUNDLE",
        "REQUESTS_CA_BUNDLE",
        "PIP_CERT",
        "GIT_SSL_CAINFO",
        "NODE_EXTRA_CA_CERTS",
        "CARGO_HTTP_CAINFO",
        "DENO_CERT",
    ),
    BUNDLE,
)
"""Many programs bring their own list of authorities, and each has a variable for another."""
_NAMED = {"organization_name": "Local Trust Services", "organization_unit_name": "TLS"}


def trust_files(others: bytes = b"") -> Tree:
    """What a box needs besides `TRUSTING`. It differs between processes: no digest may cover it."""
    return {BUNDLE: file(_authority().cert_pem.bytes() + others)}


@functools.lru_cache(maxsize=256)
def server_context(*names: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols(["http/1.1"])
    _authority().issue_cert(*names, **_NAMED).configure_cert(context)  # type: ignore[arg-type]
    return context


@functools.cache
def _authority() -> "trustme.CA":
    # Loading it takes longer than a run does, and most worlds have no HTTPS.
    made: trustme.CA = importlib.import_module("trustme").CA(**_NAMED)
    return made
