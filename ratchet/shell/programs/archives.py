"""Programs that pack and unpack files."""

import os

from ratchet.shell import DELETE, READ, UNKNOWN, WRITE
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


_TAR = (
    "-f|--file= -C|--directory= -x|--extract|--get -c|--create|-r|--append|-u|--update -O "
    "--exclude= -X|--exclude-from= -T|--files-from= --strip-components= -I= --remove-files"
)


def tar(run: "ProgramRun", _: "Options") -> None:
    """Record the files that `tar` would read, write and delete."""
    args = run.argv[1:]
    if args and not args[0].startswith("-"):  # The old style: `tar czf out.tgz src`.
        letters = args[0]
        if "f" in letters:  # It takes a value, so it goes last.
            letters = letters.replace("f", "") + "f"
        args[0] = "-" + letters
    options = parse(args, _TAR)
    folder = options.last("-C") or "."
    members = [os.path.join(folder, name) for name in options.operands]
    if options.has("-c"):
        run.write(*options.values("-f"), replaces=True)
    else:
        run.touch(READ, *options.values("-f"))
    if options.has("-c"):
        run.touch(READ, *members)
        if options.has("--remove-files"):
            run.touch(DELETE, *members, recursive=True)
    elif options.has("-x") and not options.has("-O"):
        run.touch(WRITE, *(members or [os.path.join(folder, UNKNOWN)]))


def zip_up(run: "ProgramRun", _: "Options") -> None:
    args = run.argv[1:]
    if "-x" in args:
        args = args[: args.index("-x")]
    operands = parse(args, "").operands
    run.touch(WRITE, *operands[:1])
    run.touch(READ, *operands[1:])


def unzip(run: "ProgramRun", options: "Options") -> None:
    run.touch(READ, *options.operands[:1])
    if not options.has("-l"):
        run.touch(WRITE, os.path.join(options.last("-d") or ".", UNKNOWN))
