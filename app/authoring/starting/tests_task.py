"""A starter task whose check is the repository's own tests."""

import json
import shlex
from pathlib import Path
from string import Template

from app.authoring.starting.commit_files import CommitFiles
from app.authoring.starting.projects import ASIDE, Subproject

FILE = "t2-keep-the-tests-green.yaml"
UNUSED = f"{FILE}.example"
"""It is sound only if those tests pass with no network, which is not known before a build."""
_WORDS = "Noor looks after this file."


def tests_task(name: str, project: Subproject, files: CommitFiles) -> str:
    """Empty if the project has no test command, or no source."""
    language = project.toolchain.language
    sources = [
        path
        for path, mode in files.modes.items()
        if path.startswith(project.folder) and path.endswith(language.sources)
        if mode.startswith("100") and not ASIDE.search(path) and path.isprintable()
        if not any(word in Path(path).name for word in ("test", "spec", "config", ".d.", "*", "["))
    ]
    if not (project.test and sources):
        return ""
    source = min(sources, key=lambda path: ("/src/" not in f"/{path}", path.count("/"), path))
    patterns = shlex.join(f"{project.folder}*{ending}" for ending in language.sources)
    fields = {
        "prompt": f'End {source} with a comment that says "{_WORDS}" The tests must still pass.',
        "path": f"~/{name}/{source}",
        "test": project.test,
        "pristine": [g if g.startswith("**") else project.folder + g for g in language.pristine],
        "comment": f"printf '\\n{language.comment} {_WORDS}\\n' >>{shlex.quote(source)}",
        "damage": f"git grep -lz '' -- {patterns} | xargs -0 sed -i '1i )('",
    }
    written = {key: json.dumps(value, ensure_ascii=False) for key, value in fields.items()}
    return Template(Path(__file__).with_name("tests-task.yaml").read_text()).substitute(
        written, name=name
    )
