"""Make steps as the hooks do, and read a folder's exact content."""

import os
import stat
from contextlib import contextmanager

from ratchet.undo import model, saving


def save(repo, kind=model.PROMPT, session="one", **options):
    return saving.save(str(repo.path), model.Reason(kind, session), **options).id


@contextmanager
def call(repo, summary="python script.py", session="one", named=()):
    """What the block changes is one tool call."""
    save(repo, model.BEFORE_CALL, session, named=named)
    yield
    saving.save(str(repo.path), model.Reason(model.CALL, session, summary), named=named)


def content(folder, skip=(".git",)):
    """Return each path's mode, with its bytes or its target."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        for name in set(folders + files) - set(skip):
            path = os.path.join(parent, name)
            mode = os.lstat(path).st_mode
            data = None
            if stat.S_ISLNK(mode):
                data = os.readlink(path)
            elif stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    data = file.read()
            found[os.path.relpath(path, folder)] = (oct(mode), data)
    return found
