"""Real git repos."""

import subprocess
from pathlib import Path

DEFAULT_FILES = {
    "ratchet.toml": '[repo]\ndefault_branch = "main"\n',
    ".gitignore": ".worktrees/\n",
    "README.md": "# demo\n",
}


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, files=DEFAULT_FILES):
        repo = cls(path)
        repo.path.mkdir(parents=True)
        repo.git("init", "-q", "-b", "main")
        if files:
            repo.commit(files)
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def commit(self, files=None, message="change"):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def worktree(self, name):
        path = self.path / ".worktrees" / name
        self.git("worktree", "add", "-q", "-b", name, str(path))
        return Repo(path)
