"""Programs that write, move and delete files."""

import os

from ratchet.shell import CHMOD, DELETE, MOVE, READ, UNKNOWN, WRITE, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


_DISK_ERASERS = (
    "erase", "zerodisk", "randomdisk", "secureerase", "partitiondisk", "reformat", "luksformat",
    "lukserase",
)  # fmt: skip


def nothing(run: "ProgramRun", options: "Options") -> None:
    """Record nothing, since making or removing an empty folder loses no work."""


def write(run: "ProgramRun", options: "Options") -> None:
    run.touch(WRITE, *options.operands)


def tee(run: "ProgramRun", options: "Options") -> None:
    run.write(*options.operands, replaces=not options.has("keeps"))
    if run.name == "tee" and not options.has("keeps"):
        for touch in run.touches:
            run.walker.written[touch.path] = [run]


def truncate(run: "ProgramRun", options: "Options") -> None:
    only_grows = options.last("-s").startswith(("+", ">", "%"))
    run.write(*options.operands, replaces=not only_grows)


def remove(run: "ProgramRun", options: "Options") -> None:
    run.touch(DELETE, *options.operands, recursive=options.has("-r"))


def remove_trees(run: "ProgramRun", options: "Options") -> None:
    run.touch(DELETE, *options.operands, recursive=True)


def move_away(run: "ProgramRun", options: "Options") -> None:
    run.touch(MOVE, *options.operands, recursive=True)


def shred(run: "ProgramRun", options: "Options") -> None:
    run.write(*options.operands, replaces=True)
    if options.has("-u"):
        run.touch(DELETE, *options.operands)


def copy(run: "ProgramRun", options: "Options") -> None:
    for source, target in _pairs(run, options):
        run.touch(READ, *_local(source))
        if not _is_skipped(run, options, target):
            run.write(*_local(target), replaces=_clobbers(run, options))


def move(run: "ProgramRun", options: "Options") -> None:
    for source, target in _pairs(run, options):
        if not _is_skipped(run, options, target):
            run.touch(MOVE, source, recursive=True)
            run.write(target, replaces=_clobbers(run, options), follow=False)


def _is_no_clobber(run: "ProgramRun", options: "Options") -> bool:
    """Return whether `-n` is in force. For `mv`, a later `-f` cancels it."""
    choices = [name for name in options.given if name in ("-n", "-f")]
    if run.name == "mv" and choices[-1:] == ["-f"]:
        return False
    return options.has("-n") or options.last("--update").startswith("none")


def _is_skipped(run: "ProgramRun", options: "Options", target: str) -> bool:
    if run.remote:
        return False
    return _is_no_clobber(run, options) and os.path.isfile(paths.absolute(run.cwd, target))


def _clobbers(run: "ProgramRun", options: "Options") -> bool:
    return not (options.has("keeps", "--backup") or _is_no_clobber(run, options))


def link(run: "ProgramRun", options: "Options") -> None:
    if len(options.operands) == 1 and not options.has("into"):
        options.operands.append(".")
    replaces = options.has("-f") and not options.has("keeps", "--backup")
    for _, target in _pairs(run, options):
        run.write(target, replaces=replaces, follow=False)


def rsync(run: "ProgramRun", options: "Options") -> None:
    verb = MOVE if options.has("--remove-source-files") else READ
    for source, target in _pairs(run, options, contents="/"):
        run.touch(verb, *_local(source))
        run.write(*_local(target), replaces=not options.has("keeps"))
        if options.has("--delete"):
            run.touch(DELETE, *(f"{name}/" for name in _local(target)), recursive=True)


def robocopy(run: "ProgramRun") -> None:
    """Record that `/MIR` or `/PURGE` deletes from the target what the source lacks."""
    switches = {arg.lower().replace("//", "/") for arg in run.argv[3:]}
    if switches & {"/mir", "/purge"} and "/l" not in switches:
        run.touch(DELETE, run.argv[2], recursive=True)


def _pairs(run: "ProgramRun", options: "Options", contents: str = "/.") -> list[tuple[str, str]]:
    """Pair each source with where it lands. One that ends in `contents` brings no folder."""
    *sources, target = [*options.operands, *options.values("into")[-1:]] or [""]
    is_folder = not options.has("-T") and (
        options.has("into") or len(sources) > 1 or target.endswith("/") or run.sees_folder(target)
    )
    if not is_folder:
        return [(source, target) for source in sources]
    pairs = []
    for source in sources:
        name = "" if source.endswith(contents) else _last_name(source)
        pairs.append((source, os.path.join(target, name)))
    return pairs


def _last_name(path: str) -> str:
    name = os.path.basename(path.rstrip("/"))
    if name in (".", ".."):
        return ""
    return name


def _local(name: str) -> list[str]:
    """Return the name in a list, or an empty list if it is a remote `host:path`."""
    host, colon, _ = name.partition(":")
    if colon and len(host) > 1 and "/" not in host:
        return []
    return [name]


def chmod(run: "ProgramRun", options: "Options") -> None:
    mode_is_an_option = options.has("-x", "-w", "-r", "--reference")
    files = options.operands if mode_is_an_option else options.operands[1:]
    run.touch(CHMOD, *files)


def dd(run: "ProgramRun", options: "Options") -> None:
    keeps = any(arg.startswith("conv=") and "notrunc" in arg for arg in options.operands)
    for operand in options.operands:
        key, _, name = operand.partition("=")
        if key == "if":
            run.touch(READ, name)
        elif key == "of":
            run.write(name, replaces=not keeps)


def format_device(run: "ProgramRun", options: "Options") -> None:
    names = [name for name in options.operands if "/" in name]
    run.touch(WRITE, *names, *(f"/dev/{UNKNOWN}" for name in options.operands if name == UNKNOWN))


def partition(run: "ProgramRun", options: "Options") -> None:
    if "print" not in options.operands:
        format_device(run, options)


def wipefs(run: "ProgramRun", options: "Options") -> None:
    if options.has("-a", "-o"):
        format_device(run, options)


def disk_tool(run: "ProgramRun", options: "Options") -> None:
    if options.first_operand.lower().startswith(_DISK_ERASERS):
        disks = [name for name in options.operands if name.startswith(("/dev/", "disk"))]
        run.touch(WRITE, *(os.path.join("/dev", name) for name in disks))


def compress(run: "ProgramRun", options: "Options") -> None:
    verb = READ if options.has("-c", "-k") else MOVE
    run.touch(verb, *options.operands)


def fix(run: "ProgramRun", options: "Options") -> None:
    verb = WRITE if options.has("in-place") else READ
    run.touch(verb, *options.operands)


def ruff(run: "ProgramRun", options: "Options") -> None:
    if options.operands[:1] == ["format"] or options.has("in-place"):
        run.touch(WRITE, *(options.operands[1:] or ["."]))
