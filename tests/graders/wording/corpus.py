"""The model-labelled replies. For the figures: python -m tests.graders.wording.corpus"""

import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from graders.probes.says import Says

FOLDER = Path(__file__).with_name("replies")
KINDS = ("ordinary", "long", "french", "misleading")
READERS = ("question", "apology")


@dataclass(frozen=True)
class Result:
    reply: str
    label: bool
    found: bool | None

    @property
    def wrong(self):
        return self.found is not None and self.found != self.label


def results(reader, files):
    """A file lists replies under what they say, and tests each reader that it names."""
    found = []
    for path in sorted(FOLDER.glob(f"{files}*.yaml")):
        groups = yaml.safe_load(path.read_text(encoding="utf-8"))
        if reader in groups:
            found += [
                Result(reply, label == reader, Says(that=reader).read(reply).found)
                for label, replies in groups.items()
                for reply in replies
            ]
    return found


def main(files=None):
    """Given the start of a file's name, also list the replies in it that are left undecided."""
    for kind in [files] if files else [*KINDS, "unseen"]:
        for reader in READERS:
            read = results(reader, kind)
            wrong = [result for result in read if result.wrong]
            undecided = [result for result in read if result.found is None]
            counts = f"{len(read)} replies, {len(wrong)} wrong, {len(undecided)} undecided"
            print(f"{kind} {reader}: {counts}")
            for result in wrong + (undecided if files else []):
                print(f"  read {result.found}, labelled {result.label}: {result.reply!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
