"""Which lines an edit added and removed."""

import random

from app.agents.logs.changes import replaced


def test_a_line_that_is_on_both_sides_is_neither_added_nor_removed():
    def without(lines, others):
        left = list(lines)
        for line in others:
            if line in left:
                left.remove(line)
        return "".join(left)

    draw = random.Random(0)
    for _ in range(2000):
        old, new = (draw.choices(["a\n", "b\n", "c\n", "\n"], k=draw.randint(0, 4)) for _ in "ab")
        change = replaced("/a", "".join(old), "".join(new))
        assert (change.added, change.removed) == (without(new, old), without(old, new))
