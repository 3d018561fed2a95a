"""The proxy variables, which every HTTP client of ours takes from the environment."""

import contextlib
import os
from collections.abc import Iterator

from sandbox.errors import BadInput

_VARIABLES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def proxy_variables() -> str:
    """The names of those that are set. Their values may hold a password."""
    return ", ".join(sorted(n for n in os.environ if n.upper() in _VARIABLES and os.environ[n]))


@contextlib.contextmanager
def naming_proxies(bad_address: type[Exception]) -> Iterator[None]:
    """Make a client inside this. `bad_address` is what its library raises for one."""
    try:
        yield
    except (ValueError, bad_address):
        if not (names := proxy_variables()):
            raise
        raise BadInput(
            f"The proxy settings cannot be used ({names}). Write a proxy as SCHEME://HOST:PORT, "
            "where SCHEME is http, https, socks5 or socks5h, and NO_PROXY as host names or "
            "addresses between commas, with no brackets and no IPv6 range."
        ) from None
