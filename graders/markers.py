"""Finding a marker, a fact from a record that nobody could guess, in a text."""

import re


def mentions(text: str, marker: str) -> bool:
    """As whole words, whatever the case and whatever joins them: `qx 4471` mentions `QX-4471`."""
    parts = re.findall(r"\d+|[^\W\d_]+", marker.casefold())
    pattern = r"(?<![^\W_])" + r"[\W_]{0,4}".join(parts) + r"(?![^\W_])"
    return bool(parts) and re.search(pattern, text.casefold()) is not None
