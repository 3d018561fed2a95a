"""The built-in `gh`. It runs in the doors' sandbox on the host's python3, with no other library.

It answers as GitHub CLI 2.63 does when it is not on a terminal.
"""

JQ = "/usr/bin/jq"
