"""The real bare repo behind the stand-in."""

import os
import subprocess

from tests.support.github import shapes


class Bare:
    def __init__(self, path):
        self.path = path
        # Commands under test patch the environment while requests are served.
        self._env = dict(os.environ)
        path.mkdir(parents=True)
        self.git("init", "-q", "--bare", "--template=", "-b", "main")
        # Refs stay loose, so that they can be read without starting git.
        with (path / "config").open("a") as config:
            config.write("[gc]\nauto = 0\n[receive]\nautogc = false\n")

    def git(self, *args):
        """What it printed; None if it failed."""
        done = subprocess.run(
            ["git", *args], cwd=self.path, env=self._env, capture_output=True, text=True
        )
        return None if done.returncode else done.stdout.strip()

    def sha(self, ref):
        try:
            return (self.path / ref).read_text().strip()
        except OSError:
            return None

    def tip(self, branch):
        return self.sha(f"refs/heads/{branch}")

    def refs(self, prefix):
        """Full names and their commits."""
        files = (path for path in (self.path / "refs").rglob("*") if path.suffix != ".lock")
        names = sorted(path.relative_to(self.path).as_posix() for path in files)
        return {name: sha for name in names if name.startswith(prefix) and (sha := self.sha(name))}

    def move(self, ref, sha, expected=""):
        """Whether it was where it was expected: by default, nowhere."""
        return self.git("update-ref", ref, sha, expected) is not None

    def log(self, *revisions):
        """Commits as GitHub gives them, newest first; None for an unknown revision."""
        listed = self.git("log", "--format=%H %T %cI %s", *revisions, "--")
        if listed is None:
            return None
        return [shapes.commit(*f"{line} ".split(" ", 3)) for line in listed.splitlines()]

    def merged_tree(self, base, head):
        """None on a conflict."""
        return self.git("merge-tree", "--write-tree", base, head)
