"""Checks whether processes are picked by a name that many share, or all of a user's at once."""

from ratchet.guard import sources
from ratchet.shell import UNKNOWN, options, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine
    from ratchet.shell import ProgramRun

# Runtimes, shells, agents, editors, browsers, servers and tools that run for many projects at once.
_COMMON_NAMES = """
    node nodejs npm npx pnpm yarn bun deno tsx ts-node electron python pythonw py pypy uv pip ruby
    perl php php-fpm java javaw dotnet mono go cargo rustc beam beam.smp erl elixir gradle mvn make
    sh bash zsh fish dash pwsh powershell cmd conhost wsl tmux screen ssh sshd ssh-agent gpg-agent
    login sudo git claude codex gemini copilot cursor aider opencode code windsurf zed vim nvim
    emacs idea pycharm xcode devenv terminal iterm windowsterminal gnome-terminal konsole kitty
    alacritty wezterm ghostty warp chrome chromium chromium-browser google firefox safari msedge
    edge brave opera slack discord zoom teams spotify outlook excel winword docker dockerd
    containerd com.docker podman qemu colima kubelet postgres postmaster postgresql psql mysql
    mysqld mariadb mariadbd mongo mongod redis redis-server sqlservr elasticsearch nginx httpd
    apache caddy systemd init launchd xorg gnome-shell plasmashell windowserver loginwindow finder
    explorer svchost winlogon vite next next-server webpack esbuild nodemon jest vitest pytest
    uvicorn gunicorn celery flask rails puma sidekiq jupyter ollama server dev app main run test
    worker
"""
_COMMON = frozenset(_COMMON_NAMES.split())
_PGREP = (
    "user|-u|-U|--euid|--uid|-G|--group= narrow|-P|--parent|-F|--pidfile|-g|--pgroup|-s|--session"
    "|-t|--terminal= -d|--delimiter= --signal= -v|--inverse one|-n|--newest|-o|--oldest"
)
_KILLALL = "user|-u|--user= -s|--signal= -o|--older-than= -y|--younger-than= -t= inert|-l|--list"
_PATTERN_SIGNS = str.maketrans("", "", "^$[]()\\*+?%'\"")
_SEARCHERS = ("grep", "egrep", "rg", "awk", "findstr")


def holds(command: "CommandLine") -> bool:
    """Return whether the command signals processes by a common name, or all of them at once."""
    run = command.run
    args = command.args
    if _sends_no_signal(args):
        return False
    if run.name in ("pkill", "killall"):
        return _picks_broadly(run)
    if run.name == "taskkill":
        return _taskkill_is_broad([arg.lower() for arg in args])
    if run.name == "wmic":
        return any(_is_broad(arg.partition("=")[2]) for arg in args if "name=" in arg.lower())
    if "-1" in args[1:] or (run.name == "kill" and args[-1:] == ["1"]):
        return True
    names = command.values("name", "processname")
    if names:
        return any(_is_broad(name) for name in [*names, *command.words] if not name.isdigit())
    feeders = sources.of_arguments(run)
    if not feeders and not command.words:  # PowerShell pipes in the processes themselves.
        feeders = sources.of_input(command.call, run)
    return _lists_broadly(feeders)


def _sends_no_signal(args: list[str]) -> bool:
    line = f" {' '.join(args)} ".replace("=", " ")
    return any(probe in line for probe in (" -0 ", " -s 0 ", " --signal 0 ", " -l "))


def _is_broad(pattern: str) -> bool:
    """Return whether the pattern, or an alternative in it, is a common name or matches all."""
    if UNKNOWN in pattern or not pattern:
        return False
    for choice in pattern.replace("\\b", "").replace(".*", "").replace(",", "|").split("|"):
        name = choice.translate(_PATTERN_SIGNS).strip().lower()
        if name.startswith(("/usr/", "/bin/")) and " " not in name:
            name = name.rpartition("/")[2]
        if "/" in name or name.strip(":").isdigit():
            continue
        words = [program_name(word).rstrip("0123456789.") for word in name.split()]
        if name in ("", ".", "google chrome", "visual studio code", "docker desktop"):
            return True
        if len(words) == 1 and words[0] in _COMMON:
            return True
    return False


def _picks_broadly(run: "ProgramRun") -> bool:
    # A signal such as `-TERM` or `-int` is no cluster of options.
    signals = ("term", "kill", "int", "hup", "quit", "stop", "usr1", "usr2")
    args = [
        arg
        for arg in run.argv[1:]
        if not (arg.startswith("-") and arg[1:].lower().removeprefix("sig") in signals)
    ]
    spec = _KILLALL if run.name == "killall" else _PGREP
    given = options.parse(args, spec)
    if given.has("narrow", "one", "inert"):
        return False
    if not given.operands:
        return given.has("user")
    is_inverse = given.has("-v") and run.name != "killall"
    return is_inverse or any(map(_is_broad, given.operands))


def _taskkill_is_broad(args: list[str]) -> bool:
    for at, arg in enumerate(args[:-1]):
        value = args[at + 1]
        if arg.lstrip("/-") == "im" and _is_broad(value):
            return True
        if arg.lstrip("/-") == "fi" and value.startswith("username"):
            return True
        if arg.lstrip("/-") == "fi" and _is_broad(value.partition("imagename eq ")[2]):
            return True
    return False


def _lists_broadly(feeders: "list[ProgramRun]") -> bool:
    """Return whether a pipeline lists processes by a broad name that no stage narrows."""
    patterns = [pattern for run in feeders for pattern in _searched_for(run)]
    if not all(_is_broad(pattern) for pattern in patterns):
        return False
    for run in feeders:
        if run.name in ("pgrep", "pidof") and _picks_broadly(run):
            return True
        if run.name == "lsof" and any(map(_is_broad, options.parse(run.argv, "-c=").values("-c"))):
            return not any(":" in arg for arg in run.argv)
        if run.name in ("ps", "get-process", "gps"):
            if not {"-p", "--pid", "--ppid", "-id"}.isdisjoint(map(str.lower, run.argv)):
                return False
            names = [arg for arg in run.argv[1:] if not arg.startswith("-")]
            takes_names = run.name != "ps" or "-C" in run.argv
            return not (takes_names and names) or any(map(_is_broad, names))
    return False


def _searched_for(run: "ProgramRun") -> list[str]:
    if run.name not in _SEARCHERS or "-v" in run.argv:
        return []
    if run.source.lower().startswith(("where", "?")):  # PowerShell's filter, which reads as grep.
        compared = run.source.rstrip("} ").split()[-1]
        return [compared]
    operands = [arg for arg in run.argv[1:] if not arg.startswith("-")]
    if run.name == "awk":
        return "".join(operands[:1]).split("/")[1:2]
    return operands[:1]
