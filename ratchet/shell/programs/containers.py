"""Commands that Docker, Kubernetes and similar tools run in a container."""

from ratchet.shell import UNKNOWN, remote
from ratchet.shell.options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options
    from ratchet.shell.state import Value

_GLOBAL = (
    "+ -H|--host= -c|--context|--connection= --config= -l|--log-level= --url= -n|--namespace= "
    "--tls --tlscacert= --tlscert= --tlskey= -f|--file= -p|--project-name= --profile= --env-file= "
    "--project-directory= --ansi= --progress= --parallel= inert|--dry-run"
)
_START = (
    "+ -e|--env= -w|--workdir= -v|--volume= --mount= --entrypoint= inert|--dry-run --detach "
    "shares|--volumes-from|--device= --privileged -u|--user= --env-file= --detach-keys= --index= "
    "--name= -p|--publish= --network|--net= --network-alias= -h|--hostname= -l|--label= "
    "--pull= --restart= -m|--memory= --memory-swap= --cpus= -c|--cpu-shares= --cpuset-cpus= "
    "--add-host= --cap-add= --cap-drop= --dns= --expose= --group-add= --ipc= --pid= --link= --ip= "
    "--log-driver= --log-opt= --security-opt= --shm-size= --tmpfs= --ulimit= --userns= --sysctl= "
    "--runtime= --stop-signal= --stop-timeout= --cidfile= -a|--attach= --pod= --secret= --uts= "
    "--health-cmd= --health-interval= --health-retries= --health-timeout= --pids-limit= "
    "--cgroupns= --label-file= --mac-address= --annotation= --storage-opt= --volume-driver= "
    "--platform= --gpus="
)
_KUBECTL = (
    "-n|--namespace= -c|--container= --context= --kubeconfig= --cluster= --user= -s|--server= "
    "--token= --as= --request-timeout= --pod-running-timeout= -f|--filename= --image= --env= "
    "--restart= --project= --cwd= -d|--working-directory= --workspace-folder= inert|--dry-run"
)
# Images that start a tool, and take its arguments as their command.
_TOOL_OF_IMAGE = {
    "aws-cli": "aws", "flyway": "flyway", "git": "git", "helm": "helm", "kubectl": "kubectl",
    "liquibase": "liquibase", "opentofu": "tofu", "rclone": "rclone", "terraform": "terraform",
}  # fmt: skip


def docker(run: "ProgramRun") -> None:
    """Follow the command that `docker exec` or `docker run` would start in a container."""
    options = parse(run.argv[1:], _GLOBAL)
    is_compose = run.name.endswith("compose") or options.operands[:1] == ["compose"]
    if options.operands[:1] in (["compose"], ["container"]):
        options = parse(options.operands[1:], _GLOBAL)
    verb = options.first_operand
    if verb not in ("exec", "run") or options.has("inert", "--help"):
        return
    options = parse(options.operands[1:], _START)
    if not options.operands or options.has("inert", "--help"):
        return
    name, *argv = options.operands
    if argv[:1] == ["--"]:
        del argv[0]
    variables = _environment(run, options)
    program = options.last("--entrypoint")
    if verb == "run" and not is_compose:
        image = name.rpartition("/")[2].partition(":")[0]
        program = program or _TOOL_OF_IMAGE.get(image, "")
        if not options.has("shares", "--privileged"):
            variables[remote.MOUNTS] = _mounted_folders(options)
    if program:
        argv = program.split() + argv
    remote.start(run, f"the container {name}", argv, cwd=options.last("-w"), variables=variables)


def kubectl(run: "ProgramRun") -> None:
    """Follow `exec NAME -- COMMAND`, which `lxc`, `incus` and `multipass` spell in the same way."""
    spec = f"+ {_KUBECTL}"
    verb, *rest = parse(run.argv[1:], spec).operands or [""]
    if verb not in ("exec", "rsh", "run", "debug"):
        return
    options = parse(rest, _KUBECTL)
    if options.dashes is None:  # The older form, in which the command follows the name.
        options = parse(rest, spec)
        argv = parse(options.operands[1:], spec).operands
    else:
        argv = options.operands[options.dashes :]
    if options.has("inert", "--help"):
        return
    variables: dict[str, Value] = {}
    if verb == "run":
        variables[remote.MOUNTS] = []
    remote.start(run, f"the container {options.first_operand}", argv, variables=variables)


def _environment(run: "ProgramRun", options: "Options") -> "dict[str, Value]":
    """Return the variables of `-e`. A bare name passes this shell's value on."""
    variables: dict[str, Value] = {}
    for setting in options.values("-e"):
        name, equals, value = setting.partition("=")
        variables[name] = value if equals else run.state.get(name)
    return variables


def _mounted_folders(options: "Options") -> list[str]:
    folders = []
    for volume in options.values("-v"):
        _, *fields = volume.split(":")
        targets = [field for field in fields if field.startswith(("/", UNKNOWN))]
        if UNKNOWN in volume and not fields:
            folders.append("/")
        elif targets and "ro" not in fields[-1].split(","):
            folders.append(targets[-1])
    for mount in options.values("--mount"):
        pairs = [field.partition("=") for field in mount.split(",")]
        settings = {key: value for key, _, value in pairs}
        if settings.get("type") != "tmpfs" and settings.keys().isdisjoint(("ro", "readonly")):
            folders += [
                settings[key] for key in ("target", "dst", "destination") if key in settings
            ]
    for at, folder in enumerate(folders):
        if UNKNOWN in folder:
            folders[at] = "/"
    return folders
