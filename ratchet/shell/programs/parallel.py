"""GNU `parallel`, which fills each input into a line and gives that line to a shell."""

from ratchet.shell import UNKNOWN, Match, paths
from ratchet.shell.options import parse
from ratchet.shell.programs import wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options

_SPEC = (
    "+ inert|--dry-run|--dryrun -q|--quote -I= -i|--replace=? files|-a|--arg-file= "
    "chdir|--workdir|--wd= --pipe|--pipepart --arg-sep= --tag --group --bar --eta --progress "
    "--resume --compress --transfer --ssh= --xargs --lb --sem --header= --halt|--halt-on-error= "
    "-j|-P|--jobs|--max-procs= -n|--max-args= -N|--max-replace-args= -L= -s|--max-chars= -E= "
    "-d|--delimiter= -C|--colsep= -S|--sshlogin= -J|--profile= --sshloginfile|--slf= "
    "--joblog|--jl= "
    "--results|--res= --tmpdir|--tempdir= --timeout= --delay= --retries= --load= --memfree= "
    "--memsuspend= --nice= --env= --tagstring|--tag-string= --block|--block-size= --recstart= "
    "--recend= --basefile|--bf= --return= --trc= --transferfile|--tf= --termseq|--term-seq= --rpl= "
    "--limit= --filter= --trim= --sshdelay= --arg-file-sep= --process-slot-var= --template|--tmpl= "
    "--id|--semaphorename= --semaphoretimeout|--st= --total-jobs|--total= --shard= --bin= "
    "--group-by= --compress-program= --decompress-program= --rsync-opts= --block-timeout|--bt= "
    "--parens= --extensionreplace|--er= --basenamereplace|--bnr= --dirnamereplace|--dnr= "
    "--seqreplace= --slotreplace= --sql= --sqlmaster= --sqlworker= --sqlandworker="
)
_MAX_JOBS = 200


def parallel(run: "ProgramRun", _: "Options") -> None:
    """Follow the shell command that `parallel` would run for each of its inputs."""
    options = parse(run.argv[1:], _SPEC)
    if options.has("inert"):
        return
    words, sources = _split(options)
    if options.has("files"):
        sources.insert(0, [UNKNOWN])
    if options.has("-q"):
        words = [_quoted(word) for word in words]
    line = " ".join(words)
    placeholder = options.last("-I", "-i") or "{}"
    state = run.state
    if options.has("chdir"):
        state = state.moved(paths.absolute(run.cwd, options.last("chdir")))
    if options.has("--pipe"):
        run.walker.start(run, ["sh", "-c", line], state)
        return
    for job in _jobs(sources or [wrappers.input_items(run, whole_lines=True)]):
        run.walker.spend(len(line) + (line.count(placeholder) + line.count("{")) * len(str(job)))
        text = " ".join(job)  # With no command, the inputs are the commands.
        if words:
            text = _filled(line, placeholder, job)
        run.walker.start(run, ["sh", "-c", text, "sh", *job], state)
        if not run.walker.has_time:
            return


def _split(options: "Options") -> tuple[list[str], list[list[str]]]:
    """Return the command's words, and each list of inputs."""
    separator = options.last("--arg-sep") or ":::"
    words: list[str] = []
    sources: list[list[str]] = []
    receiving = words
    for operand in options.operands:
        if operand in (separator, f"{separator}+"):
            receiving = []
            sources.append(receiving)
        elif operand in ("::::", "::::+"):
            receiving = []
            sources.append([UNKNOWN])
        else:
            receiving.append(operand)
    return words, [source for source in sources if source]


def _jobs(sources: list[list[str]]) -> list[list[str]]:
    jobs = [[item] for item in sources[0]]
    for source in sources[1:8]:
        jobs = [[*job, item] for job in jobs[:_MAX_JOBS] for item in source[:20]]
    return jobs


def _filled(line: str, placeholder: str, job: list[str]) -> str:
    inputs = []
    for number, item in enumerate(job, 1):
        if isinstance(item, Match) and item.sweeps:
            # A match goes in as an argument of the shell, and so keeps what is known about it.
            inputs.append(f'"${number}"')
        else:
            inputs.append(_quoted(item))
    values = {f"{{{number}}}": item for number, item in enumerate(inputs, 1)}
    values |= dict.fromkeys(("{.}", "{/}", "{//}", "{/.}"), f"./{UNKNOWN}.part")
    values[placeholder] = " ".join(inputs)
    if not any(name in line for name in values):
        return f"{line} {values[placeholder]}"
    for name, value in values.items():
        line = line.replace(name, value)
    return line


def _quoted(word: str) -> str:
    if word and set(" \t\n'\"\\$`;&|<>()*?[#~").isdisjoint(word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"
