"""Programs that download to files and upload from them."""

import os

from ratchet.shell import READ, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


def curl(run: "ProgramRun", options: "Options") -> None:
    for data in options.values("data"):
        before, at, name = data.partition("@")
        if at and before[-1:] in ("", "="):
            run.touch(READ, name.partition(";")[0])
    if options.has("-O"):
        _download(run, options, options.last("--output-dir"), replaces=not options.has("keeps"))
    if options.has("--no-clobber"):
        for touch in run.touches:
            touch.replaces = False


def wget(run: "ProgramRun", options: "Options") -> None:
    if not options.has("writes"):
        _download(run, options, options.last("-P"), replaces=False)


def _download(run: "ProgramRun", options: "Options", folder: str, *, replaces: bool) -> None:
    for url in options.operands:
        if "://" in url:
            name = url.partition("?")[0].rpartition("/")[2] or UNKNOWN
            run.write(os.path.join(folder, name), replaces=replaces)
