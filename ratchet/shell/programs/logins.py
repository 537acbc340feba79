"""`ssh`, and the tools that log in to a virtual machine, a device or a hosted app in its way."""

from ratchet.shell import remote
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

_SSH = (
    "+ -B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -o= -P= -p= -R= -S= -w= "
    "inert|-N|-G|-V|-O|-Q|-W"
)
_APP = "-a|--app= -r|--remote= -s|--size|--service= -e|--env|--environment= --type= -p|--project="

# For each tool: the words that log in, how many operands name the place, and its options.
# The command is the value of `line`, or else the operands that are left.
_LOGINS = {
    "vagrant": ("ssh", None, "line|-c|--command="),
    "fly": ("console", None, "line|-C|--command="),
    "flyctl": ("console", None, "line|-C|--command="),
    "aws": ("execute-command", None, "line|--command="),
    "az": ("exec", None, "line|--command|--exec-command="),
    "gcloud": ("ssh", 1, "line|--command= --zone= --project= --ssh-flag= --container="),
    "heroku": ("run run:detached ps:exec", 0, _APP),
    "railway": ("ssh", 0, f"+ {_APP}"),
    "dokku": ("run", 1, "+ -e|--env="),
    "kamal": ("exec", 0, "-d|--destination= -r|--roles= -h|--hosts= -c|--config-file="),
    "ddev": ("exec", 0, "+ -s|--service= -d|--dir="),
    "adb": ("shell exec-out", 0, "+"),
    "minikube": ("ssh", 0, "+ -n|--node= -p|--profile="),
    "colima": ("ssh", 0, "+ -p|--profile="),
    "tailscale": ("ssh", 1, "+"),
    "tsh": ("ssh", 1, "+ -l|--login= -p|--port= --proxy= --cluster= --user="),
}


def ssh(run: "ProgramRun") -> None:
    spec = _SSH
    if run.name == "autossh":
        spec += " -M="
    before = parse(run.argv[1:], spec)
    after = parse(before.operands[1:], _SSH)  # Options may also follow the host.
    if not before.operands or before.has("inert") or after.has("inert"):
        return
    words = after.operands
    for setting in before.values("-o") + after.values("-o"):
        if setting.lower().startswith("remotecommand"):
            words = [setting[len("remotecommand") :].lstrip("= ")]
    remote.start_line(run, before.operands[0], words)


def log_in(run: "ProgramRun") -> None:
    verbs, place_operands, spec = _LOGINS[run.name]
    positions = [at for at, arg in enumerate(run.argv[:8]) if arg in verbs.split()]
    if not positions:
        return
    options = parse(run.argv[positions[0] + 1 :], spec)
    if options.has("--help"):
        return
    place = f"the target of `{run.name}`"
    if options.has("line"):
        remote.start_line(run, place, [options.last("line")])
    elif place_operands is not None:
        words = options.operands[place_operands:]
        remote.start_line(run, place, parse(words, "+").operands)
