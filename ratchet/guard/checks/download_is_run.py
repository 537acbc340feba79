"""Checks whether the command hands what it downloads to a shell or an interpreter as a script."""

from ratchet.guard import sources
from ratchet.shell import UNKNOWN, WRITE, options, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine
    from ratchet.shell import ProgramRun

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh", "nu")
_SHELL_OPTIONS = "+ code|-c stdin|-s inert|-n -o= -O="
_INTERPRETERS = {
    **dict.fromkeys(_SHELLS, _SHELL_OPTIONS),
    **dict.fromkeys(("python", "py", "pypy"), "+ code|-c inert|-m -W= -X="),
    **dict.fromkeys(("node", "nodejs"), "+ code|-e|--eval|-p|--print inert|-c|--check -r="),
    **dict.fromkeys(("perl", "ruby", "lua", "osascript"), "+ code|-e|-E inert|-c -I= -r= -M=?"),
    "php": "+ code|-r inert|-l -d=",
    "source": "+",
    ".": "+",
}
_POWERSHELL = ("pwsh", "powershell")
_POWERSHELL_DOWNLOADS = (
    "irm", "iwr", "invoke-restmethod", "invoke-webrequest", "downloadstring", "curl", "wget",
)  # fmt: skip
_SEPARATORS = str.maketrans("().$&|", "      ")


def holds(command: "CommandLine") -> bool:
    run = command.run
    if run.name in _POWERSHELL:
        return _evaluates_download(command)
    if command.program in _POWERSHELL_DOWNLOADS:
        text = sources.command_text(command.call, run).lower().replace(" ", "").replace("(", "")
        if f"&[scriptblock]::create{command.program}" in text:
            return True
    return any(_runs(command, later) for later in sources.following(run) if later.argv)


def _runs(command: "CommandLine", later: "ProgramRun") -> bool:
    """Return whether a later run takes the download as its script."""
    download = command.run
    if later.name == "eval":
        return _is_code(command, later, later.argv[1:])
    if later.name in _POWERSHELL:
        reads_input = later.argv[1:] == [] or later.argv[-1] == "-"
        return reads_input and download in sources.of_input(command.call, later)
    spec = _INTERPRETERS.get(later.name) or _INTERPRETERS.get(later.name.rstrip("0123456789."))
    if later.name in ("deno", "bun", "uv") and later.argv[1:2] == ["run"]:
        return "-" in later.argv and download in sources.of_input(command.call, later)
    if spec is None:
        return later.argv[0].endswith(".sh") and _is_in_file(download, later, later.argv[0])
    given = options.parse(later.argv[1:], spec)
    if given.has("inert", "--version", "--help"):
        return False
    if given.has("code"):
        return _is_code(command, later, given.operands)
    script = given.first_operand
    if not (given.has("stdin") or given.dashes == 0 or script in ("", "-", "/dev/stdin")):
        return _is_in_file(download, later, script)
    if "<" in later.source and download.source in later.source:
        return True
    return download in sources.of_input(command.call, later)


def _is_code(command: "CommandLine", later: "ProgramRun", operands: list[str]) -> bool:
    is_unknown = "".join(operands[:1]).startswith(UNKNOWN)
    return is_unknown and command.run in sources.of_arguments(later)


def _is_in_file(download: "ProgramRun", later: "ProgramRun", name: str) -> bool:
    if download in sources.with_earlier_stages(sources.of_file(later, name)):
        return True
    path = paths.real(paths.absolute(later.cwd, name))
    return any(touch.verb == WRITE and touch.path == path for touch in download.touches)


def _evaluates_download(command: "CommandLine") -> bool:
    """Return whether this is `Invoke-Expression`, parsed as `pwsh -Command`, on a download."""
    run = command.run
    if _words(run.source)[:1] not in (["iex"], ["invoke-expression"]):
        return False
    feeders = sources.of_input(command.call, run) + sources.of_arguments(run)
    texts = [feeder.source for feeder in feeders]
    if UNKNOWN in "".join(run.argv):
        texts.append(run.source)
    unquoted = [text for text in texts if not text.startswith(("'", '"'))]
    return any(word in _POWERSHELL_DOWNLOADS for text in unquoted for word in _words(text))


def _words(source: str) -> list[str]:
    return source.lower().translate(_SEPARATORS).split()
