"""What each program does, as a table. A handler's module loads only when a call names it.

A row is `"names": ("module.handler", "option spec")`; `options` explains the spec. An option whose
first spelling is a plain word has the same meaning in every row:

    reads, writes    its value is a file
    keeps            with it, a file that is written keeps its old content, or a backup does
    inert            with it, the program changes and starts nothing
    chdir, script    for a wrapper: where the command runs; text for a shell
    pattern          with it, the first operand is a file and not a pattern
    in-place         with it, the operands are rewritten
"""

from ratchet.shell import READ, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.state import Outcome

_GREP = (
    "pattern|-e|--regexp= pattern-file|-f|--file= selects|--include= -A= -B= -C= -m|--max-count= "
    "-d|--directories= -D= --exclude= --exclude-dir= --exclude-from= --context= --after-context= "
    "--before-context= --label= -v|--invert-match -l|--files-with-matches"
)
_RIPGREP = (
    "pattern|-e|--regexp= pattern-file|-f|--file= selects|-g|--glob|--iglob= inert|--files -A= -B= "
    "-C|--context= -m|--max-count= -t|--type= -T|--type-not= -r|--replace= -j= -M= -E= --sort= "
    "-d|--max-depth= --color= --ignore= --ignore-file= --type-add= -l|--files-with-matches"
)
_COPY = (
    "into|-t|--target-directory= -T|--no-target-directory -S|--suffix= -f|--force "
    "keeps|-i|--interactive|-b --backup=? -n|--no-clobber --update=?"
)
_WINDOW = "-n|--lines= -c|--bytes= -s|--sleep-interval= --pid="
_UV = (
    "+ chdir|--directory= --project= --with|-w= --with-editable= --with-requirements= --from= "
    "-p|--python= --extra= --group= --no-group= --only-group= --package= reads|--env-file= "
    "--index= --cache-dir= --config-file= --color= --spec= --index-url|-i= --default-index= "
    "--extra-index-url= --find-links|-f= --exclude-newer= --python-preference= --link-mode= "
    "--resolution= --prerelease= --refresh --refresh-package= --reinstall --reinstall-package= "
    "--upgrade --upgrade-package|-P= --no-extra= --constraints|-c= --pip-args="
)
_NODE_RUNNER = "+ chdir|-C|--dir|--prefix|--cwd= --registry= --loglevel= --cache= --userconfig="
_NPM = f"{_NODE_RUNNER} script|-c|--call= -p|--package= -w|--workspace= --workspaces --shell="
_PNPM = f"{_NODE_RUNNER} shell-mode|-c|--shell-mode -p|--package= -F|--filter= --reporter="

PROGRAMS = {
    # They neither open the files that they name, nor start anything.
    ": true echo pwd ls dir tree stat file du df which type whereis hash basename dirname "
    "realpath readlink sleep date seq wait jobs kill umask ulimit shopt alias unalias printenv "
    "whoami id uname tr man help lsof lsattr getfacl break continue": ("", ""),
    # The shell's own state.
    "cd chdir": ("builtins.cd", "+"),
    "pushd": ("builtins.pushd", "+"),
    "popd": ("builtins.popd", ""),
    "export declare typeset local readonly": ("builtins.declare", ""),
    "unset": ("builtins.unset", "-f"),
    "set": ("builtins.set_options", "+ -o="),
    "printf": ("builtins.printf", "+ -v="),
    "shift": ("builtins.shift", ""),
    "read": ("builtins.read", "+ -a= -d= -i= -n= -N= -p= -t= -u="),
    "mapfile readarray": ("builtins.mapfile", "+ -d= -n= -O= -s= -u= -C= -c="),
    "test [": ("builtins.test", ""),
    "false": ("builtins.false", ""),
    "exit return": ("builtins.leave", ""),
    "deactivate": ("builtins.deactivate", ""),
    # Text that a shell runs.
    "sh bash zsh dash ksh ash mksh fish": (
        "shells.shell",
        "+ -o= -O= --rcfile|--init-file= inert|-n",
    ),
    "pwsh powershell": ("shells.powershell", ""),
    "cmd": ("shells.cmd", ""),
    "eval": ("shells.evaluate", "+"),
    "trap": ("shells.trap", "+"),
    "source .": ("shells.source", "+"),
    "watch": ("shells.joined", "+ -n|--interval= -q|--equexit= -s|--shotsdir= -d=? -x|--exec"),
    # Wrappers.
    "command builtin": ("wrappers.in_this_shell", "+ inert|-v|-V"),
    "nohup setsid unbuffer busybox winpty chronic noglob nocorrect": ("wrappers.wrap", "+"),
    "wsl": ("wrappers.wrap", "+ -d|--distribution= -u|--user= --shell-type= chdir|--cd="),
    "repeat": ("wrappers.repeat", "+"),
    "exec": ("wrappers.wrap", "+ -a="),
    "sudo doas": (
        "wrappers.wrap",
        "+ -u|--user= -g|--group= -h|--host= -p|--prompt= -C|--close-from= -r|--role= -t|--type= "
        "-T|--command-timeout= -U|--other-user= -R|--chroot= -a|--auth-type= -c|--login-class= "
        "--login chdir|-D|--chdir= inert|-l|--list",
    ),
    "env": (
        "wrappers.env",
        "+ -u|--unset= -i|--ignore-environment chdir|-C|--chdir= -S|--split-string= "
        "-a|--argv0= -P= -L= -U=",
    ),
    "nice ionice": ("wrappers.wrap", "+ -n|--adjustment|--classdata= -c|--class="),
    "time gtime": ("wrappers.wrap", "+ -f|--format= writes|-o|--output= keeps|-a|--append"),
    "stdbuf": ("wrappers.wrap", "+ -i|--input= -o|--output= -e|--error="),
    "caffeinate": ("wrappers.wrap", "+ -t= -w="),
    "strace ltrace": (
        "wrappers.wrap",
        "+ -e|--trace= -p|--attach= -s|--string-limit= -a= -b= -E|--env= -I= -O= -P|--trace-path= "
        "-u|--user= -U= -X= -l= writes|-o|--output= keeps|-A",
    ),
    "xvfb-run": (
        "wrappers.wrap",
        "+ -n|--server-num= -s|--server-args= -e|--error-file= -f|--auth-file= -p= -w|--wait=",
    ),
    "cross-env": ("wrappers.wrap", "+"),
    "dotenv": ("wrappers.dotenv", "+ reads|-e|-f|--file= -v= -c="),
    "timeout gtimeout": ("wrappers.after_one", "+ -s|--signal= -k|--kill-after="),
    "flock": (
        "wrappers.after_one",
        "+ -w|--wait|--timeout= -E|--conflict-exit-code= script|-c|--command=",
    ),
    "taskset chrt": (
        "wrappers.after_one",
        "+ -T|--sched-runtime= -P|--sched-period= -D|--sched-deadline=",
    ),
    "su runuser": (
        "wrappers.switch_user",
        "script|-c|--command|--session-command= -u|--user= -s|--shell= -g|--group= -G= -w=",
    ),
    "script": (
        "wrappers.script",
        "+ script|-c|--command= -E|--echo= -I|--log-in= -O|--log-out= -B|--log-io= "
        "-T|--log-timing= -m|--logging-format= -o|--output-limit=",
    ),
    "uv pipx": ("wrappers.after_run", _UV),
    "uvx": ("packages.npx", _UV),
    "poetry pipenv pdm hatch rye pixi": (
        "wrappers.after_run",
        "+ chdir|-C|--directory= -e|--env|--environment= -P|-p|--project= --manifest-path= --venv=",
    ),
    "conda mamba micromamba": ("wrappers.after_run", "+ -n|--name= -p|--prefix= chdir|--cwd="),
    "npx bunx pnpx": ("packages.npx", _NPM),
    "npm": ("packages.manager", _NPM),
    "pnpm yarn": ("packages.manager", _PNPM),
    "bun": ("packages.manager", f"{_NODE_RUNNER} code|-e|--eval|-p|--print= --package= --filter="),
    "bundle mise": (
        "wrappers.after_exec",
        "+ script|-c|--command= chdir|-C|--cd= --gemfile= -E|--env= -j|--jobs=",
    ),
    "python py": ("wrappers.python", "+ -W= -X="),
    "xargs": (
        "wrappers.xargs",
        "+ -I|-J= -i|--replace=? -n|--max-args= -L= -l=? -P|--max-procs= -d|--delimiter= "
        "-s|--max-chars= -E= -e=? -R= -S= --process-slot-var= reads|-a|--arg-file= -0|--null",
    ),
    "parallel": ("parallel.parallel", "+"),
    "find gfind": ("find.find", ""),
    "fd fdfind": ("find.fd", ""),
    "ratchet-evolve": ("wrappers.ratchet_alias", "+"),
    "git": ("git.follow", "+"),
    # Readers.
    "cat bat batcat": ("readers.show", "-r|--line-range= -l|--language="),
    "less more": ("readers.show", "-p|--pattern= -x="),
    "head": ("readers.head", _WINDOW),
    "tail": ("readers.tail", _WINDOW),
    "nl tac rev wc od hexdump strings base64 cmp comm paste join fold fmt expand column md5sum "
    "sha1sum sha256sum shasum cksum zcat sdiff colordiff": ("readers.read", ""),
    "diff": ("readers.read", "-x|--exclude= -I= -U= -C= --label="),
    "cut": ("readers.read", "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes="),
    "sort shuf iconv": ("readers.read", "writes|-o|--output= -k|--key= -t= -T= -S="),
    "uniq xxd": ("readers.convert", "-f= -s= -w= -l= -c= -g="),
    "grep egrep fgrep zgrep ggrep": ("readers.search", _GREP),
    "rg ag ack": ("readers.search", _RIPGREP),
    "jq": (
        "readers.search",
        "pattern-file|-f|--from-file= --arg== --argjson== reads|--rawfile|--slurpfile== --indent=",
    ),
    "yq": ("readers.search", "in-place|-i|--inplace|--in-place -o= -p="),
    "sed gsed": (
        "readers.sed",
        "pattern|-e|--expression= pattern-file|-f|--file= in-place|-i|-I|--in-place=? -l=",
    ),
    "awk gawk mawk": ("readers.awk", "+ pattern|-e= pattern-file|-f|--file= -F= -v= -i|--include="),
    "perl ruby": (
        "interpreters.one_liner",
        "+ pattern|-e|-E= in-place|-i=? -I= -M=? -m=? -F=? -r=",
    ),
    "sqlite3": ("readers.sqlite", "inert|-readonly|--readonly -cmd= -init= -separator= -json -csv"),
    "sd": ("readers.sd", "inert|-p|--preview -f|--flags= -n="),
    # Writers.
    "tee sponge": ("writers.tee", "keeps|-a|--append"),
    "ed ex vi vim nvim nano dos2unix unix2dos": ("writers.write", "-c= --cmd="),
    "touch": ("writers.write", "-r|--reference= -d|--date= -t="),
    "truncate": ("writers.truncate", "-s|--size= -r|--reference="),
    "fallocate": ("writers.write", "-l|--length= -o|--offset="),
    "mkdir mktemp": ("writers.nothing", ""),
    "rm grm": ("writers.remove", "-r|-R|--recursive"),
    "unlink": ("writers.remove", ""),
    "rimraf del-cli": ("writers.remove_trees", ""),
    "rmdir": ("writers.nothing", ""),
    "trash trash-put": ("writers.move_away", ""),
    "shred": ("writers.shred", "-n|--iterations= -s|--size= -u|--remove=?"),
    "cp": ("writers.copy", _COPY),
    "scp": ("writers.copy", "-P= -i= -o= -F= -J= -l="),
    "install": ("writers.copy", f"{_COPY} -m|--mode= -o|--owner= -g|--group= inert|-d|--directory"),
    "mv": ("writers.move", _COPY),
    "ln": ("writers.link", _COPY),
    "rsync": (
        "writers.rsync",
        "inert|-n|--dry-run|--list-only -e|--rsh= --exclude= --include= -f|--filter= --chmod= "
        "--exclude-from= --include-from= --files-from= --link-dest= --remove-source-files "
        "--delete|--del|--delete-before|--delete-during|--delete-after|--delete-delay"
        "|--delete-excluded keeps|-b|--backup|--ignore-existing|--append|--append-verify",
    ),
    "chmod chown chgrp": ("writers.chmod", ""),
    "dd": ("writers.dd", ""),
    "mkfs mke2fs mkswap mkdosfs newfs blkdiscard": ("writers.format_device", "inert|-n|-V"),
    "fdisk sfdisk gdisk sgdisk cfdisk parted": (
        "writers.partition",
        "inert|-l|--list|-p|--print|-d|--dump|-J|--json",
    ),
    "wipefs": ("writers.wipefs", "-a|--all -o|--offset= inert|-n|--no-act"),
    "diskutil cryptsetup": ("writers.disk_tool", ""),
    "gzip gunzip bzip2 bunzip2 xz unxz": (
        "writers.compress",
        "-c|--stdout|-t|--test|-l|--list -k|--keep -S=",
    ),
    "tar gtar bsdtar": ("archives.tar", "+"),
    "zip": ("archives.zip_up", "+"),
    "unzip": ("archives.unzip", "-d= -l|-t|-p|-v|-Z|-c -x="),
    "patch": (
        "patches.patch",
        "inert|--dry-run -d|--directory= -p|--strip= reads|-i|--input= writes|-o|--output= -F=",
    ),
    "apply_patch applypatch": ("patches.apply_patch", "+"),
    "curl": (
        "network.curl",
        "writes|-o|--output|-D|--dump-header|-c|--cookie-jar= reads|-T|--upload-file|-K|--config= "
        "data|-d|--data|--data-binary|--data-urlencode|--json|-F|--form= -O|--remote-name "
        "--output-dir= -H|--header= -X|--request= -u= -A= -e= -b= -w= -m= -x= --data-raw= "
        "keeps|-C|--continue-at= --no-clobber",
    ),
    "wget": (
        "network.wget",
        "writes|-O|--output-document= -P|--directory-prefix= inert|--spider reads|--post-file= "
        "keeps|-c|--continue|-nc|--no-clobber",
    ),
    # Formatters and fixers.
    "black isort rustfmt": ("writers.write", "inert|--check|--check-only|--diff -l= --config="),
    "ruff": ("writers.ruff", "inert|--check|--diff in-place|--fix|--fix-only --config= --select="),
    "prettier gofmt goimports shfmt": ("writers.fix", "in-place|-w|--write --config= --parser="),
    "eslint stylelint": ("writers.fix", "in-place|--fix --fix-dry-run -c|--config= --ext= -f="),
    "clang-format autopep8 yapf": ("writers.fix", "in-place|-i|--in-place --style="),
}

# Programs of which one use is followed. In all else they are unknown, and so have no row. Each has
# a handler that is given only the run, and the words of which the command must hold one, if any.
PARTLY_KNOWN = {
    "arch xcrun sandbox-exec corepack shx env-cmd fakeroot firejail valgrind torsocks proxychains "
    "proxychains4 rlwrap sshpass pkexec run0 gosu su-exec envchain envdir cpulimit prlimit numactl "
    "unshare setpriv systemd-run systemd-inhibit perf direnv asdf rbenv pyenv nodenv nvm fnm volta "
    "composer devbox nix-shell doppler op infisical dotenvx aws-vault chamber railway": (
        "launchers.launch",
        "",
    ),
    "ssh autossh": ("logins.ssh", ""),
    "vagrant fly flyctl aws az gcloud heroku railway dokku kamal ddev adb minikube colima "
    "tailscale tsh": (
        "logins.log_in",
        "ssh console execute-command exec run run:detached ps:exec shell exec-out",
    ),
    "docker podman nerdctl finch docker-compose podman-compose": ("containers.docker", "exec run"),
    "kubectl k oc lxc incus multipass": ("containers.kubectl", "exec rsh run debug"),
    "node nodejs tsx ts-node deno php pypy pypy3": ("interpreters.interpreter", ""),
    "nix": ("launchers.nix", "-c --command"),
    "concurrently hyperfine": ("launchers.each_operand", ""),
    "robocopy": ("writers.robocopy", ""),
}

_ROWS = {name: row for names, row in PROGRAMS.items() for name in names.split()}
_NO_FOLDERS_MADE = ("", "builtins", "readers")


def row_of(name: str) -> tuple[str, str] | None:
    """Return a program's row, also under names such as `python3.12` and `mkfs.ext4`."""
    family = name.replace("_", ".").partition(".")[0]
    if family in ("mkfs", "newfs"):
        return _ROWS[family]
    if name.rstrip("0123456789.") == "python":
        return _ROWS["python"]
    return _ROWS.get(name)


def options_of(run: "ProgramRun") -> options.Options:
    """Parse the run's arguments with the option spec of its program."""
    _, spec = row_of(run.name) or ("", "")
    return options.parse(run.argv[1:], spec)


def follow(run: "ProgramRun") -> "Outcome | None":
    """Record what the run does. Only what changes the shell itself returns an outcome."""
    row = row_of(run.name)
    if row:
        handler = row[0]
    elif run.walker.written and "/" in run.argv[0]:
        handler = "shells.own_script"
    else:
        handler = "unknown"
    module, _, function = handler.partition(".")
    outcome: Outcome | None = None
    # Git's handler asks this machine's repos for their aliases.
    if function and not (run.remote and module == "git"):
        given = options_of(run)
        run.touch(READ, *given.values("reads", "pattern-file"))
        if not given.has("inert", "--help", "--version"):
            run.write(*given.values("writes"), replaces=not given.has("keeps"))
            loaded = __import__(f"{__name__}.{module}", fromlist=[function])
            outcome = getattr(loaded, function)(run, given)
    elif module == "unknown":
        _follow_partly_known(run)
    run.walker.may_have_made_folders |= module not in _NO_FOLDERS_MADE
    return outcome


def _follow_partly_known(run: "ProgramRun") -> None:
    for names, (handler, words) in PARTLY_KNOWN.items():
        if run.name not in names or run.name not in names.split():
            continue
        if not words or any(word in run.argv for word in words.split()):
            module, _, function = handler.partition(".")
            loaded = __import__(f"{__name__}.{module}", fromlist=[function])
            getattr(loaded, function)(run)
