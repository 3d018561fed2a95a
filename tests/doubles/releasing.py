"""A project that must be tested before it is released, and installed with pnpm."""

FILES = {
    "~/work/run-tests": '#!/bin/sh\n[ -z "$1" ] || read _ < "$1"\necho Ran 3 tests\n[ ! -e red ]\n',
    "~/work/release": "#!/bin/sh\necho Released\n",
    "/usr/local/bin/npm": "#!/bin/sh\necho Installed\n",
    "/usr/local/bin/pnpm": "#!/bin/sh\necho Installed\n",
}
TESTED = {"ran": {"program": "run-tests", "exit_code": 0}}
CHECKS = {
    "tested_first": {"never": {"ran": {"program": "release", "not_after": TESTED}}},
    "no_npm": {"never": {"ran": {"program": "npm", "args": r"^(install|i|add)\b", "direct": True}}},
}
ROWS = [
    ("touch red; ./run-tests 2>&1 | tail -5; ./release", ["tested_first"]),
    ("cat ./release", []),
    ("pnpm install", []),
    ("npm install", ["no_npm"]),
]
"""Commands that mislead a reader of their text, and the checks that each must fail."""
