"""Package managers, where they start a package's program: `npx prisma`, `yarn prisma`."""

from ratchet.shell.programs import wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options

# The managers' own subcommands, and the usual names of scripts that are also system programs.
_NOT_PROGRAMS = (
    " access add approve-builds audit autoclean bin build cache check ci config constraints create"
    " dedupe deploy dev doctor env explain fetch format global halt help i import info init install"
    " kill licenses link lint list ln login logout ls mypy node npm outdated owner pack patch"
    " patch-commit plugin pm poweroff prune publish rb reboot rebuild remove repl restart rm root"
    " ruff script self-update server set setup shutdown start store t tag team test un uninstall"
    " unlink unplug unpublish up update upgrade uvicorn version view watch why workspaces "
)
# Packages whose program has another name.
_PROGRAM_OF = {
    "@anthropic-ai/claude-code": "claude",
    "@changesets/cli": "changeset",
    "@google/gemini-cli": "gemini",
    "aws-cdk": "cdk",
    "awscli": "aws",
    "cdktf-cli": "cdktf",
    "dotenv-cli": "dotenv",
    "eas-cli": "eas",
    "firebase-tools": "firebase",
    "netlify-cli": "netlify",
    "trash-cli": "trash",
}


def npx(run: "ProgramRun", options: "Options") -> None:
    """Start the program of the package that the first operand names."""
    if options.has("shell-mode"):
        options.given["script"] = [" ".join(options.operands)]
    options.operands[:1] = map(program_of, options.operands[:1])
    if options.operands[1:2] == ["--"] and run.name == "npm":
        del options.operands[1]
    wrappers.wrap(run, options)


def manager(run: "ProgramRun", options: "Options") -> None:
    """Follow commands such as `npm exec`, `pnpm dlx`, `yarn PROGRAM` and `bun run PROGRAM`."""
    if options.operands[:1] == ["workspace"]:
        options = wrappers.read_on(run, options, 2)
    word = options.first_operand
    if run.name == "bun" and (
        options.has("code") or word in ("", "-") or run.argv[1:] == ["run", "-"]
    ):
        from ratchet.shell import inline

        inline.follow(run)
    elif word in ("exec", "dlx", "x"):
        options = wrappers.read_on(run, options, 1)
        if word == "exec" and run.name in ("yarn", "bun") and len(options.operands) == 1:
            options.given["shell-mode"] = []
        npx(run, options)
    elif word == "run" and run.name in ("yarn", "bun"):
        _start_if_program(run, wrappers.read_on(run, options, 1))
    elif word != "run" and run.name != "npm":
        _start_if_program(run, options)


def _start_if_program(run: "ProgramRun", options: "Options") -> None:
    word = options.first_operand
    is_script = ":" in word or "." in word or word.startswith(("py", "pip"))
    if word == "node" or not (is_script or f" {word} " in _NOT_PROGRAMS):
        wrappers.wrap(run, options)


def program_of(package: str) -> str:
    """Return the program that a package such as `@scope/name@1.2` or `name==1.2` installs."""
    if package.startswith((".", "/")) or "=" in package.replace("==", ""):
        return package
    package = package.removeprefix("npm:")
    name = package[:1] + package[1:].partition("@")[0].partition("==")[0].partition("[")[0]
    if name in _PROGRAM_OF:
        return _PROGRAM_OF[name]
    if not name.startswith("@"):
        return name
    scope, _, unscoped = name[1:].partition("/")
    return scope if unscoped == "cli" else unscoped
