"""Installs of delivery's files: what is in one, and one as an earlier release left it."""

import hashlib
import json

from ratchet.delivery.install.init import install
from ratchet.vcs import checkout
from tests.support.plugin import files_under

MANIFEST = ".ratchet-install.json"
SOURCE = "git+https://example.invalid/ratchet.git@v0.1.0"
SKILL = ".agents/skills/ratchet-next/SKILL.md"
BEGIN, END = "<!-- ratchet delivery: begin -->\n", "<!-- ratchet delivery: end -->\n"


def files(repo):
    """The working tree's files, by name."""
    found = {path.relative_to(repo.path): data for path, data in files_under(repo.path).items()}
    return {
        path.as_posix(): data
        for path, data in found.items()
        if data is not False and path.parts[0] != ".git"
    }


def manifest(repo):
    return json.loads((repo.path / MANIFEST).read_text())


def record(repo, texts=(), **fields):
    """Make the manifest say that ratchet wrote these texts."""
    now = manifest(repo)
    hashes = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in dict(texts).items()}
    repo.write(MANIFEST, json.dumps(now | {"files": now["files"] | hashes} | fields))


def age(repo, *paths):
    """Commit the install as an earlier release wrote it, with `old` in these files."""
    for path in paths:
        repo.write(path, f"{BEGIN}old\n{END}" if path == "AGENTS.md" else "old\n")
    record(repo, dict.fromkeys(paths, "old\n"), version="0.0.1")
    repo.commit()


def with_workflows(repo, source=SOURCE, profiles=("herd", "watcher", "release", "unattended-ci")):
    """The files of `init --github`, without its calls to GitHub."""
    found = checkout.find(str(repo.path))
    install(found, profiles=profiles, github=True, source=source, force=False, dry_run=False)
    return {path.stem: path for path in (repo.path / ".github" / "workflows").glob("*.yml")}
