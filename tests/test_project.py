import json

import pytest

from ratchet import project
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import checkout
from tests.support.repo import Repo

PYTHON = {"pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]\n"}
UNITTEST = "import unittest\nclass A(unittest.TestCase): pass\n"


def package(**scripts):
    return {"package.json": json.dumps({"scripts": scripts})}


def detect(path):
    return project.detect(ProjectFiles(checkout.find(str(path))))


@pytest.mark.parametrize(
    ("files", "gate"),
    [
        (PYTHON, ["ruff check .", "mypy .", "python3 -m pytest"]),
        ({"pyproject.toml": '[tool.mypy]\nfiles = ["a"]\n', "uv.lock": ""}, ["uv run mypy"]),
        ({"pytest.ini": "", "poetry.lock": ""}, ["poetry run python -m pytest"]),
        ({"requirements.txt": "pytest==8\r\n".encode("utf-16")}, ["python3 -m pytest"]),
        ({"requirements.txt": "# no pytest yet\nmypy_extensions\nmypy-extensions\n"}, []),
        ({"tests/test_a.py": UNITTEST}, ["python3 -m unittest discover -s tests"]),
        ({"test_a.py": "def test_a(): pass\n"}, ["python3 -m pytest"]),
        (package(test="jest", lint="eslint ."), ["npm run lint", "npm test"]),
        (package(test='echo "Error: no test specified" && exit 1'), []),
        (package(test="x") | {"bun.lock": ""}, ["bun run test"]),
        (package() | {"pnpm-lock.yaml": "", "tsconfig.json": ""}, ["pnpm exec tsc --noEmit"]),
        ({"package.json": "[1", "Makefile": "lint := 1\ntest: all\n"}, ["make test"]),
        ({"package.json": '{"scripts": 3}'}, []),
        ({"Cargo.toml": "[workspace]"}, ["cargo clippy --workspace", "cargo test --workspace"]),
        ({"go.mod": "", "Makefile": "test:\n"}, ["go vet ./...", "go test ./..."]),
        ({"pom.xml": "", "mvnw": ""}, ["./mvnw test"]),
        ({"a b/mix.exs": "", "examples/go.mod": ""}, ["(cd './a b' && mix test)"]),
    ],
)
def test_commands_come_from_manifests(scratch, files, gate):
    assert detect(Repo.create(scratch / "p", files).path).gate == gate


def test_source_paths_are_the_products_own_code(scratch):
    names = "src/a.py main.go setup.py tests/b.py docs/conf.py vendor/c.go examples/d.rs lib/e.md"
    repo = Repo.create(scratch / "p", dict.fromkeys(names.split(), ""))
    assert detect(repo.path).source_paths == ["main.go", "src/"]


@pytest.mark.parametrize("folder", ["", "backend/"])
@pytest.mark.parametrize("where", ["main", "worktree"])
def test_the_guard_allows_every_command_beside_a_venv(own_world, where, folder):
    root = getattr(own_world, where)
    Repo(root).commit({folder + name: content for name, content in PYTHON.items()})
    gate = detect(root).gate
    assert [own_world.judge(command, cwd=where) for command in gate] == ["allow"] * 3
    assert own_world.judge("python3 -m pytest", cwd=where) == "python-venv"
