"""Which files a scan reads, and which of them are tests or scripts."""

import re

from ratchet.files import wildcard
from ratchet.project import kinds
from ratchet.project.tree import ProjectFiles
from ratchet.scan import languages

_TEST = re.compile(r"(?:^|/)(?:spec/|test_[^/]*$)")
_BUILT = re.compile(
    r"(?:^|/)(?:\.?venv|\.next|\.nuxt|\.yarn|bower_components|_*generated_*)/"
    r"|(?:\.d\.[cm]?ts|[.-](?:min|bundle)\.[cm]?js|\.(?:g|Designer)\.cs|_pb2_grpc\.py)$"
)
_OUTPUT_FOLDERS = {"build", "target", "out", "obj", "coverage"}
_MANIFESTS = ("package.json", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts")
_SCRIPT = re.compile(
    r"^tools/|(?:^|/)(?:(?:bin|cmd|cli|scripts?)/|(?:cli|__main__)\.\w+$|build\.rs$)"
)


def is_test(path: str) -> bool:
    return kinds.is_test(path) or bool(_TEST.search(path))


def is_translation(path: str) -> bool:
    return bool(re.search(r"(?:^|/)(?:lang(?:uage)?s?|locales?|i18n|l10n|translations?)/", path))


def is_product(path: str) -> bool:
    """Return whether a file is not a test, an example, a script, a doc or a tool's settings."""
    return kinds.is_core(path) and "/examples/" not in path


def is_script(path: str) -> bool:
    """Return whether a person runs this file, so that it may print."""
    return not is_product(path) or bool(_SCRIPT.search(path))


def files(tree: ProjectFiles, prefix: str) -> list[str]:
    ignores = {folder: _ignore_patterns(tree, folder) for folder in ("", prefix)}
    return [
        path
        for path in tree.files
        if path.startswith(prefix)
        and languages.for_path(path)
        and tree.size(path)
        and not _is_built(tree, path)
        and not any(_ignored(path[len(at) :], patterns) for at, patterns in ignores.items())
    ]


def _is_built(tree: ProjectFiles, path: str) -> bool:
    if kinds.is_foreign(path) or _BUILT.search(path):
        return True
    # Only at a package's root is `build/` output. Deeper, it is code about building.
    folder = ""
    for name in path.split("/")[:-1]:
        if name in _OUTPUT_FOLDERS and (not folder or tree.has(*(folder + m for m in _MANIFESTS))):
            return True
        folder += f"{name}/"
    return False


def _ignore_patterns(tree: ProjectFiles, folder: str) -> list[str]:
    lines = map(str.strip, tree.read(f"{folder}.ratchetignore").split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def _ignored(path: str, patterns: list[str]) -> bool:
    """Return whether a path is ignored. As in .gitignore, the last matching pattern decides."""
    for pattern in reversed(patterns):
        if wildcard.selects(pattern.removeprefix("!"), path):
            return not pattern.startswith("!")
    return False
