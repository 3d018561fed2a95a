"""How the time to read a rule file grows with its size: `python -m benchmarks.rule_files`."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from prompts.loader import bundled
from prompts.rules.coverage import coverage
from prompts.rules.files import in_paths

SHAPES: dict[str, Callable[[int], str]] = {
    "bullets": lambda n: "".join(f"- Never push {i} to the main branch.\n" for i in range(n)),
    "earned lines": lambda n: "".join(f"Never {i}. Earned 2026-01-02.\n" for i in range(n)),
    "a long heading": lambda n: "## " + "word " * 4 * n + "\n- Never push." * n,
    "comments never closed": lambda n: "Never " + "<!-- a " * 5 * n,
    "a row of dots": lambda n: "Earned 2026-01-02" + "." * 40 * n + "a\nb Earned 2026-01-03",
    "one paragraph": lambda n: "Never push to `main`, **ever**, or to [a] b. " * n,
    "a table": lambda n: "| a | b |\n|-|-|\n" + "| Never push | to main |\n" * n,
    "items under one lead-in": lambda n: "Never:\n" + "- push to main\n  - or fetch\n" * n,
    "imports": lambda n: "Never skip these.\n\n" + "".join(f"@docs/{i}.md\n" for i in range(n)),
}
SMALL, LARGE = 125_000, 1_000_000


def of_size(shape: str, characters: int) -> str:
    """At least that long, and not much longer."""
    return SHAPES[shape](characters * 1000 // len(SHAPES[shape](1000)) + 50)


def seconds(text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "CLAUDE.md")).write_text(text)
        library, started = bundled(), time.process_time()
        coverage(library, in_paths([path]))
        return time.process_time() - started


def main() -> None:
    print("CPU seconds. A ratio of 1 means that the time grows just as the file does.")
    for shape in SHAPES:
        texts = of_size(shape, SMALL), of_size(shape, LARGE)
        small, large = map(seconds, texts)
        ratio = (large / len(texts[1])) / (small / len(texts[0]))
        print(f"{shape:24} 125 KB: {small:5.2f}   1 MB: {large:5.2f}   ratio: {ratio:.1f}")


if __name__ == "__main__":
    main()
