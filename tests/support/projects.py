"""Small projects with their dependencies installed as pip, uv and npm leave them."""

import json
import venv

from ratchet.board.caller import TERMINAL, Caller
from ratchet.vcs import checkout

# How each installer points a venv at the project's code.
EDITABLE = {
    "path": {"__editable__.calc-1.pth": "{repo}/src\n"},
    "path with no newline": {"_editable_impl_calc.pth": "{repo}/src"},
    "finder": {
        "__editable__.calc-1.pth": "import __editable___calc_1_finder\n",
        "__editable___calc_1_finder.py": (
            "import os, sys\n"
            "MAPPING: dict[str, str] = {{'calc': '{repo}/src/calc'}}\n"
            "sys.path.append(os.path.dirname(MAPPING['calc']))\n"
        ),
    },
}


def python_project(repo, style="path"):
    """Make a src layout whose `.venv/bin/check` passes while `calc.ANSWER` is 42."""
    repo.commit(
        {".gitignore": ".venv/\n__pycache__/\n.env\n", "src/calc/__init__.py": "ANSWER = 42\n"}
    )
    folder = repo.path / ".venv"
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/*/site-packages")
    for name, text in EDITABLE[style].items():
        (site / name).write_text(text.format(repo=repo.path))
    script = f"#!{folder}/bin/python\nimport calc\nassert calc.ANSWER == 42\n"
    repo.write(".venv/bin/check", script).chmod(0o755)


def npm_workspace(repo):
    """Make a workspace whose package `@app/calc` is linked into `node_modules`."""
    repo.commit(
        {
            ".gitignore": "node_modules/\n",
            "package.json": json.dumps({"workspaces": ["packages/*"]}),
            "packages/calc/index.js": "main",
        }
    )
    repo.write("packages/calc/node_modules/inner/index.js", "inner")
    repo.write("node_modules/tool/cli.js", "tool")
    modules = repo.path / "node_modules"
    (modules / "@app").mkdir()
    (modules / "@app/calc").symlink_to("../../packages/calc")
    (modules / "absolute").symlink_to(repo.path / "packages/calc")
    (modules / ".bin").mkdir()
    (modules / ".bin/tool").symlink_to("../tool/cli.js")


def caller_in(repo):
    return Caller(checkout.find(str(repo.path)), TERMINAL)
