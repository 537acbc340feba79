"""For `python-venv` under `standard`: the runs that need nothing of the project's environment."""

import os
import sys

from ratchet.guard.call import Call
from ratchet.shell import UNKNOWN, inline, paths
from ratchet.shell.options import Options, parse
from ratchet.shell.programs import outputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun

_ONLY_ASK = ("--version", "-V", "-VV", "--help", "-h")
_PIP_QUESTIONS = ("list", "show", "freeze", "check", "index", "config", "cache", "debug", "help")
# These are in the standard library, but their job is to install or to run other code.
_RUN_OTHER_CODE = (
    "unittest", "doctest", "pdb", "cProfile", "profile", "trace", "runpy", "ensurepip", "importlib",
)  # fmt: skip
_MAX_BYTES = 256 * 1024


def needs_no_environment(call: Call, run: "ProgramRun") -> bool:
    """Return whether the global Python would do just what the project's would."""
    args = run.argv[1:]
    if args and all(arg in _ONLY_ASK for arg in args):
        return True
    if run.name.startswith("pip"):
        return _only_asks_pip(args)
    if not run.name.startswith("python"):
        return False
    code = inline.code_of(run)
    if code is not None:
        return _imports_only_stdlib(code)
    options = parse(args, "+ -m= -W= -X=")
    if options.has("-m"):
        return _is_standalone_module("".join(options.values("-m")[:1]), options)
    if not options.operands:
        return False
    script = paths.real(paths.absolute(run.cwd, options.operands[0]))
    return _is_standalone_script(call, run, script)


def _only_asks_pip(args: list[str]) -> bool:
    operands = [arg for arg in args if not arg.startswith("-")]
    return not operands or operands[0] in _PIP_QUESTIONS or "--help" in args


def _is_standalone_module(module: str, options: Options) -> bool:
    if module == "pip":
        return _only_asks_pip(options.operands)
    return _is_stdlib(module) or options.has("--version", "--help")


def _is_standalone_script(call: Call, run: "ProgramRun", path: str) -> bool:
    """Return whether a script lies outside the repo and imports only the standard library."""
    if call.checkout_of(path):
        return False
    if path in run.walker.written:
        return _imports_only_stdlib(outputs.printed(run.walker.written[path]))
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return _imports_only_stdlib(file.read(_MAX_BYTES).decode(errors="replace"))


def _imports_only_stdlib(code: str) -> bool:
    if not code.strip(UNKNOWN + " \n") or "exec(" in code:
        return False
    return all(_is_stdlib(module) for module in _imported_modules(code))


def _imported_modules(code: str) -> list[str]:
    """Return the modules that the code imports. Reading it as text spares the hook `ast`."""
    modules = [piece[1:].partition(piece[:1] or ")")[0] for piece in code.split("__import__(")[1:]]
    for statement in code.replace(";", "\n").replace(":", "\n").splitlines():
        words = statement.partition("#")[0].split()
        if words[:1] == ["from"] and words[2:3] == ["import"]:
            modules.append(words[1])
        elif words[:1] == ["import"]:
            imported = " ".join(words[1:]).split(",")
            modules += [clause.strip().partition(" ")[0] for clause in imported]
    return modules


def _is_stdlib(module: str) -> bool:
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names and package not in _RUN_OTHER_CODE
