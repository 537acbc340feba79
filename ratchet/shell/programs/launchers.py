"""The rarer wrappers: those that set up secrets, tool versions, limits or a terminal first."""

from ratchet.shell.options import parse
from ratchet.shell.programs import wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

_RAILWAY = "-s|--service= -e|--environment= -p|--project="
_SYSTEMD = (
    "-u|--unit|--user-name= --user -p|--property= -E|--setenv= -M|--machine= -H|--host= --uid= "
    "--gid= --nice= --slice= --description= chdir|-D|--chdir|--working-directory="
)

# The subcommands that start a command, the number of operands before it, and the options.
_LAUNCHERS = {
    "arch": ("", 0, "-arch= -d= -e= -arm64 -arm64e -x86_64 -x86_64h -i386"),
    "xcrun": ("", 0, "--sdk|-sdk= --toolchain|-toolchain= inert|-f|--find|-find -run -log"),
    "sandbox-exec": ("", 0, "-f= -n= -p= -D="),
    "corepack": ("", 0, ""),
    "shx": ("", 0, ""),
    "env-cmd": ("", 0, "-f|--file= -e|--environments= -r|--rc-file="),
    "fakeroot": ("", 0, "-l|--lib= -i= -s= -b= --faked="),
    "firejail": ("", 0, ""),
    "valgrind": ("", 0, ""),
    "torsocks": ("", 0, "-u= -p= -a= -P="),
    "proxychains": ("", 0, "-f="),
    "proxychains4": ("", 0, "-f="),
    "rlwrap": ("", 0, "-f= -H= -s= -S= -C= -P= -l= -b="),
    "sshpass": ("", 0, "-p= -f= -d= -P="),
    "pkexec": ("", 0, "-u|--user="),
    "run0": ("", 0, "-u|--user= -g|--group= --setenv= --unit= chdir|-D|--chdir="),
    "gosu": ("", 1, ""),
    "su-exec": ("", 1, ""),
    "envchain": ("", 1, ""),
    "envdir": ("", 1, ""),
    "cpulimit": ("", 0, "-l|--limit= -p|--pid= -e|--exe= -c|--cpu="),
    "prlimit": ("", 0, "-p|--pid= -o|--output="),
    "numactl": ("", 0, "-C|--physcpubind= -N|--cpunodebind= -m|--membind= -i|--interleave= -p="),
    "unshare": ("", 0, "-S|--setuid= -G|--setgid= --propagation= chdir|-w|--wd="),
    "setpriv": ("", 0, "--reuid= --regid= --groups= --inh-caps= --bounding-set="),
    "systemd-run": ("", 0, _SYSTEMD),
    "systemd-inhibit": ("", 0, "--what= --who= --why= --mode="),
    "perf": ("stat record", 0, "-e|--event= -o|--output= -r|--repeat= -F|--freq= -p= -C= -x="),
    "direnv": ("exec", 1, ""),
    "asdf": ("exec", 0, ""),
    "rbenv": ("exec", 0, ""),
    "pyenv": ("exec", 0, ""),
    "nodenv": ("exec", 0, ""),
    "nvm": ("exec", 1, ""),
    "fnm": ("exec", 0, "--using="),
    "volta": ("run", 0, "--node= --npm= --pnpm= --yarn= --env="),
    "composer": ("exec", 0, "chdir|-d|--working-dir="),
    "devbox": ("run", 0, "-c|--config= -e|--env= --env-file="),
    "nix-shell": ("", 0, "script|--run|--command="),
    "doppler": ("run", 0, "script|--command= -p|--project= -c|--config= -t|--token= --scope="),
    "op": ("run", 0, "--env-file= --account="),
    "infisical": ("run", 0, "script|-c|--command= -e|--env= --path= --projectId= --token="),
    "dotenvx": ("run", 0, "-f|--env-file= -e|--env="),
    "aws-vault": ("exec", 1, "-d|--duration= --region= -t|--mfa-token= --backend= --prompt="),
    "chamber": ("exec", 1, ""),
    "railway": ("run local", 0, _RAILWAY),
}
# They choose the Python environment, too.
_CHOOSE_TOOLS = ("direnv", "asdf", "devbox", "nix-shell", "nix")
# Their own operands vary in number, and `--` ends them.
_UP_TO_DASHES = ("chamber", "infisical", "dotenvx", "op", "doppler", "aws-vault")


def launch(run: "ProgramRun") -> None:
    """Start the command that follows the wrapper's subcommand, options and own operands."""
    subcommands, skipped, spec = _LAUNCHERS[run.name]
    if run.name == "nix-shell":
        options = parse(run.argv[1:], spec)
        options.operands = []
    else:
        options = parse(run.argv[1:], f"+ {spec}")
    if subcommands:
        if options.first_operand not in subcommands.split():
            return
        options = parse(options.operands[1:], f"+ {spec}")
    if skipped:
        options = parse(options.operands[skipped:], f"+ {spec}")
    if run.name in _UP_TO_DASHES and "--" in run.argv:
        options.operands = run.argv[run.argv.index("--") + 1 :]
    if options.has("inert", "--help", "--version"):
        return
    was_activated = run.walker.activated_venv
    run.walker.activated_venv |= run.name in _CHOOSE_TOOLS
    wrappers.wrap(run, options)
    run.walker.activated_venv = was_activated


def nix(run: "ProgramRun") -> None:
    """Follow `nix develop -c COMMAND` and `nix shell PACKAGES --command COMMAND`."""
    at = min(run.argv.index(flag) for flag in ("-c", "--command") if flag in run.argv)
    was_activated = run.walker.activated_venv
    run.walker.activated_venv = True
    run.walker.start(run, run.argv[at + 1 :])
    run.walker.activated_venv = was_activated


def each_operand(run: "ProgramRun") -> None:
    """Follow `concurrently` and `hyperfine`, whose operands are each a line for a shell."""
    spec = "lines|-p|--prepare|-s|--setup|--cleanup= -n|--names|--command-name= -c= -w= -r="
    options = parse(run.argv[1:], spec)
    for line in options.operands + options.values("lines"):
        run.walker.start(run, ["sh", "-c", line])
