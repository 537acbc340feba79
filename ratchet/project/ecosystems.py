"""The commands of every ecosystem but Python's. Each comes with its kind: test, lint or types."""

import re
from collections.abc import Iterator

from ratchet.project.tree import ProjectFiles

Commands = Iterator[tuple[str, str]]

_TASK_NAMES = {
    "test": ("test", "tests"),
    "lint": ("lint",),
    "types": ("typecheck", "type-check", "check-types", "check:types", "types", "tsc"),
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_NODE_EXEC = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bun run"}
_TASK_RUNNERS = {"Makefile": "make", "GNUmakefile": "make", "justfile": "just", "Justfile": "just"}

# A kind, the files that imply a command, and the command. Of a row's choices, the first wins.
_IMPLIED = (
    ("test", {"go.mod": "go test ./..."}),
    ("lint", {".golangci.yml .golangci.yaml": "golangci-lint run", "go.mod": "go vet ./..."}),
    ("test", {"mvnw": "./mvnw test", "pom.xml": "mvn test"}),
    ("test", {"gradlew": "./gradlew test", "build.gradle build.gradle.kts": "gradle test"}),
    ("test", {".rspec": "bundle exec rspec", "test/test_helper.rb": "bundle exec rake test"}),
    ("lint", {".rubocop.yml": "bundle exec rubocop"}),
    ("test", {"phpunit.xml phpunit.xml.dist": "vendor/bin/phpunit"}),
    ("types", {"phpstan.neon phpstan.neon.dist": "vendor/bin/phpstan analyse"}),
    ("test", {"mix.exs": "mix test"}),
    ("test", {"Package.swift": "swift test"}),
    ("test", {"deno.json deno.jsonc": "deno test"}),
)


def is_type_check_task(name: str) -> bool:
    return name in _TASK_NAMES["types"]


def _node_manager(tree: ProjectFiles, folder: str) -> str:
    """Return the package manager that `package.json` names, or else the one whose lock is there."""
    declared = tree.table(f"{folder}package.json").get("packageManager")
    manager = str(declared).partition("@")[0]
    if manager in _NODE_EXEC:
        return manager
    for lock, manager in _NODE_LOCKS.items():
        if tree.has(folder + lock):
            return manager
    return "npm"


def _node(tree: ProjectFiles, folder: str) -> Commands:
    manifest = f"{folder}package.json"
    if not tree.has(manifest):
        return
    manager = _node_manager(tree, folder)
    scripts = tree.table(manifest, "scripts")
    for kind, names in _TASK_NAMES.items():
        # `npm init` writes a test script that only fails.
        real = [name for name in names if "no test specified" not in str(scripts.get(name))]
        name = next((name for name in real if scripts.get(name)), None)
        if name == "test" and manager != "bun":  # `bun test` is not the script, but bun's runner.
            yield kind, f"{manager} test"
        elif name:
            yield kind, f"{manager} run {name}"
        elif kind == "types" and tree.has(f"{folder}tsconfig.json"):
            yield kind, f"{_NODE_EXEC[manager]} tsc --noEmit"


def _rust(tree: ProjectFiles, folder: str) -> Commands:
    manifest = f"{folder}Cargo.toml"
    if tree.has(manifest):
        scope = " --workspace" if "workspace" in tree.table(manifest) else ""
        yield "test", f"cargo test{scope}"
        yield "lint", f"cargo clippy{scope}"


def _dotnet(tree: ProjectFiles, folder: str) -> Commands:
    solutions = (path for path in tree.files if path.endswith((".sln", ".slnx")))
    if any(path.startswith(folder) and "/" not in path[len(folder) :] for path in solutions):
        yield "test", "dotnet test"


def _implied(tree: ProjectFiles, folder: str) -> Commands:
    for kind, choices in _IMPLIED:
        for names, command in choices.items():
            if tree.has(*(folder + name for name in names.split())):
                yield kind, command
                break


def tasks(tree: ProjectFiles, folder: str) -> Commands:
    """Yield the targets of make or just that have a conventional name."""
    for manifest, runner in _TASK_RUNNERS.items():
        source = tree.read(folder + manifest)
        if source:
            targets = re.findall(r"(?m)^([\w-]+)[^:=\n]*:(?!:?=)", source)
            for kind, names in _TASK_NAMES.items():
                name = next((name for name in names if name in targets), None)
                if name:
                    yield kind, f"{runner} {name}"
            return


DETECTORS = (_node, _rust, _dotnet, _implied)
