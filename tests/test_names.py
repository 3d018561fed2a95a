import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_class_name_has_two_meanings():
    packages = ("app", "graders", "prompts", "sandbox", "sync")
    files = [path for name in packages for path in (ROOT / name).rglob("*.py")]
    source = [ast.parse(path.read_text()) for path in files if "worlds" not in path.parts]
    names = Counter(n.name for tree in source for n in tree.body if isinstance(n, ast.ClassDef))

    assert names["Task"] == 1
    assert [name for name, times in names.items() if times > 1] == []
