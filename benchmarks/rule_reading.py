"""How well `rules list` finds rules: `python -m benchmarks.rule_reading FOLDER [--fit]`.

rule_labels.tsv is model-labelled. It has a row for each of some public rule files: its source, its
digest, its part, and the lines on which a rule begins. FOLDER must hold those files, under any
names. `--fit` first writes the weights anew from the part `tune`, which is needed after any change
to `features`.
"""

import argparse
import hashlib
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from prompts.rules.parse import by_word_lists, parse
from prompts.rules.weights import WEIGHTS, features

LABELS = Path(__file__).with_name("rule_labels.tsv")
LEAST_FILES, LEAST_WEIGHT = 10, 0.08
"""A feature of fewer files would be some team's own word."""
ROUNDS, STEP, SHRINK = 8, 0.1, 6.0

LabelledFile = tuple[str, set[int]]


def labelled(folder: Path, part: str) -> Iterator[LabelledFile]:
    files = [path.read_bytes() for path in folder.rglob("*.md")]
    texts = {hashlib.sha256(data).hexdigest()[:12]: data for data in files}
    for source, digest, own, lines in (row.split("\t") for row in LABELS.read_text().splitlines()):
        if own == part:
            if digest not in texts:
                raise SystemExit(f"{folder} lacks {source} with a SHA-256 that begins {digest}.")
            yield texts[digest].decode(), set(map(int, lines.split()))


def fit(files: Sequence[LabelledFile]) -> dict[str, float]:
    """Logistic regression, by AdaGrad with a ridge penalty."""
    read = [
        [(features(one), one.line in lines) for one in by_word_lists(text, "AGENTS.md")]
        for text, lines in files
    ]
    in_files = Counter(name for file in read for name in {f for own, _ in file for f in own})
    cases = [
        (sorted(name for name in own if in_files[name] >= LEAST_FILES), is_rule)
        for file in read
        for own, is_rule in file
    ]
    in_cases = Counter(name for own, _ in cases for name in own)
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 0.1)
    chance = random.Random(0)
    for _ in range(ROUNDS):
        for own, is_rule in chance.sample(cases, len(cases)):
            error = 1 / (1 + math.exp(-sum(weights[name] for name in own))) - is_rule
            for name in own:
                slope = error + SHRINK * weights[name] / in_cases[name]
                squares[name] += slope * slope
                weights[name] -= STEP * slope / math.sqrt(squares[name])
    return {name: weight for name, weight in weights.items() if abs(weight) >= LEAST_WEIGHT}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    if options.fit:
        weights = sorted(fit([*labelled(options.folder, "tune")]).items())
        WEIGHTS.write_text("".join(f"{name}\t{value:.2f}\n" for name, value in weights), "utf-8")
    for part in ("tune", "held AGENTS.md", "held CLAUDE.md"):
        found = Counter(
            (one.counted, one.line in lines)
            for text, lines in labelled(options.folder, part)
            for one in parse(text, "AGENTS.md")
        )
        right, missed, wrong = found[True, True], found[False, True], found[True, False]
        print(
            f"{part}: {right} of {right + missed} rules, and {wrong} other passages. "
            f"Recall {right / (right + missed):.3f}, precision {right / (right + wrong):.3f}."
        )


if __name__ == "__main__":
    main()
