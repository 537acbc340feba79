"""Makes a copy of a `.venv` or `node_modules` refer to its own checkout, not to the original's."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

_MAX_SCRIPT_BYTES = 1024 * 1024
# Linux cuts a longer `#!` line short on some kernels.
_MAX_SHEBANG_BYTES = 127
_SITES = ("lib/*/site-packages", "Lib/site-packages")
# Where the build backends record an editable install: as a path, or in an import hook.
_EDITABLE_FILES = ("*.pth", "*.egg-link", "_*.py", "*.dist-info/direct_url.json")
# pip's `Scripts/NAME.exe` is a small program, then a `#!` line, then the script as a zip archive.
_LAUNCHER_LINE = re.compile(rb'#!("[^"\0\r\n]+"|[^\s"\0]+)(?=[^\0\r\n]*[\r\n]+PK\x03\x04)')


def repoint(copy: str, moves: Mapping[str, str]) -> None:
    """Replace each old path by its new one in the copy's scripts and editable installs.

    Doing it twice changes nothing more, even if a new path is inside an old one.
    """
    paths: dict[bytes, bytes] = {}
    for old, new in ({new: new for new in moves.values()} | dict(moves)).items():
        paths.update(zip(_spellings(old), _spellings(new), strict=True))
    longest_first = sorted(paths, key=len, reverse=True)
    names = b"|".join(map(re.escape, longest_first))
    pattern = re.compile(rb"(?<![\w.-])(?:" + names + rb")(?![\w.-])")

    def moved(text: bytes) -> bytes:
        return pattern.sub(lambda match: paths[match[0]], text)

    for file in _files_with_paths(Path(copy)):
        if file.is_symlink() or not file.is_file() or file.stat().st_size > _MAX_SCRIPT_BYTES:
            continue
        before = file.read_bytes()
        if b"\0" in before:
            after = _with_moved_launcher(before, moved)
        else:
            after = _with_usable_shebang(before, moved(before))
        if after != before:
            _rewrite(file, after)


def _spellings(path: str) -> list[bytes]:
    """Return a Windows path as it stands in a Python string, in a URL, and plainly."""
    plain = os.fsencode(path)
    return [plain.replace(b"\\", b"\\\\"), plain.replace(b"\\", b"/"), plain]


def _with_moved_launcher(program: bytes, moved: Callable[[bytes], bytes]) -> bytes:
    """Change the Python that a Windows launcher starts. Any other program stays as it is."""
    line = _LAUNCHER_LINE.search(program)
    if line is None or not program.startswith(b"MZ") or moved(line[1]) == line[1]:
        return program
    python = moved(line[1]).strip(b'"')
    return program[: line.start(1)] + b'"' + python + b'"' + program[line.end(1) :]


def _files_with_paths(copy: Path) -> Iterator[Path]:
    for scripts in ("bin/*", "Scripts/*", ".bin/*"):
        yield from copy.glob(scripts)
    for site in _SITES:
        for name in _EDITABLE_FILES:
            yield from copy.glob(f"{site}/{name}")


def _rewrite(file: Path, content: bytes) -> None:
    """Keep the file's time, by which the next sync knows that it needs no copying."""
    was = file.stat()
    file.unlink()  # It may be read-only.
    file.write_bytes(content)
    file.chmod(was.st_mode)
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    for compiled in file.parent.glob(f"__pycache__/{file.stem}.*.pyc"):
        compiled.unlink()


def _with_usable_shebang(before: bytes, after: bytes) -> bytes:
    """Start Python through `sh` if its new path has a space or is too long for a `#!` line."""
    line, _, rest = after.partition(b"\n")
    old_line = before.partition(b"\n")[0]
    if not line.startswith(b"#!") or line == old_line or b" " in old_line:
        return after
    if b" " not in line and len(line) <= _MAX_SHEBANG_BYTES:
        return after
    python = os.fsencode(shlex.quote(os.fsdecode(line[2:])))
    # The shell runs the second line, and Python reads it as the start of a string.
    return b"#!/bin/sh\n'''exec' " + python + b' "$0" "$@"\n' + b"' '''\n" + rest
