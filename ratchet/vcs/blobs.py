"""Reading many files from a commit with one git process."""

import io
import os
from collections.abc import Sequence

from ratchet.vcs import git


def read_files(
    repo: str, commit: str, paths: Sequence[str], *, env: dict[str, str] | None = None
) -> dict[str, bytes]:
    """Return the content of each path that is a file in the commit. No path may hold a newline."""
    request = "".join(f"{commit}:{path}\n" for path in paths)
    answer = git.run(repo, "cat-file", "--batch", stdin=os.fsencode(request), env=env).checked()
    stream = io.BytesIO(answer.stdout)
    files = {}
    for path in paths:
        header = stream.readline().split()
        if not header[-1].isdigit():  # Git says `missing` in place of a type and a size.
            continue
        content = stream.read(int(header[-1]))
        stream.readline()
        if header[1] == b"blob":
            files[path] = content
    return files
