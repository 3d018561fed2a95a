"""The `miadi-bench` program.

Our packages have common names, and with `PYTHONPATH=.` a repository's own `app/` would be found
first. So this module, whose name is ours alone, imports those that stand beside it.
"""

import importlib
import os
import sys


def main() -> None:
    sys.path.insert(0, os.path.dirname(__file__))
    for package in ("app", "graders", "prompts", "sandbox", "sync"):
        importlib.import_module(package)
    # Their modules are now found through them. All else is found as the user arranged.
    del sys.path[0]
    importlib.import_module("app.cli.main").main()


if __name__ == "__main__":
    main()
