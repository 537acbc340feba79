"""What the usual functions of each language do to files and processes."""

import os

from ratchet.shell import CHMOD, DELETE, UNKNOWN
from ratchet.shell.inline import values
from ratchet.shell.inline.values import ENVIRONMENT, LIST, NOTHING, PATH, SYMBOL, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.shell.inline.effects import Effects

    # It is given the arguments as one LIST, and returns the result if there is one.
    Function = Callable[[Effects, Value], Value | None]

SCREEN = ("sys.stdout", "sys.stderr", "process.stdout", "process.stderr")
_MODULE_ALIASES = {"fs/promises": "fs", "fs-extra": "fs", "graceful-fs": "fs"}


def _files(arguments: Value) -> list[Value]:
    return values.spread(arguments.item(0, "path", "file"))


def remove(effects: "Effects", arguments: Value) -> None:
    for file in _files(arguments):
        effects.touch(DELETE, file, recursive=arguments.is_on("recursive"))


def remove_trees(effects: "Effects", arguments: Value) -> None:
    for file in _files(arguments):
        effects.touch(DELETE, file, recursive=True)


def _remove_folder(effects: "Effects", arguments: Value) -> None:
    if arguments.is_on("recursive"):
        remove_trees(effects, arguments)


def _for_each_argument(function: "Function") -> "Function":
    def apply(effects: "Effects", arguments: Value) -> None:
        for argument in arguments.items:
            function(effects, values.listed([argument]))

    return apply


def open_file(effects: "Effects", arguments: Value) -> Value | None:
    file = arguments.item(0, "file")
    given = arguments.item(1, "mode")
    mode = given.string.partition(":")[0]
    if given is not NOTHING and UNKNOWN in mode:
        return None
    if given is NOTHING or set("wax+").isdisjoint(mode):
        return effects.content(file)
    effects.write(file, replaces="w" in mode and "x" not in mode)
    return None


def open_in_perl(effects: "Effects", arguments: list[Value]) -> Value:
    """Follow `open` after its handle: a mode and a file, together or apart."""
    line = values.joined(arguments[:2], " ").string.strip()
    name = line.lstrip("<>+|-").strip()
    if len(arguments) > 1:
        name = arguments[1].string
    if line.startswith(("|", "-|")) or line.endswith("|"):
        command = values.listed(arguments[1:] or [Value(name.rstrip("|"))])
        return _start(captures=True)(effects, command) or NOTHING
    if not line.startswith((">", "+")):
        return effects.content(Value(name))
    effects.write(Value(name), replaces=line.startswith((">", "+>")) and ">>" not in line[:3])
    return NOTHING


def read(effects: "Effects", arguments: Value) -> Value:
    return effects.content(arguments.item(0))


def write(effects: "Effects", arguments: Value) -> None:
    modes = arguments.option("flag").string + arguments.option("flags").string
    modes += arguments.option("mode").string
    appends = "a" in modes or "x" in modes or arguments.is_on("append")
    appends |= arguments.item(2).text == "FILE_APPEND"
    effects.write(arguments.item(0), replaces=not appends)


def append(effects: "Effects", arguments: Value) -> None:
    effects.write(arguments.item(0), replaces=False)


def move(effects: "Effects", arguments: Value) -> None:
    effects.transfer(arguments.item(0, "src"), arguments.item(1, "dst"), moves=True)


def _copy(effects: "Effects", arguments: Value) -> None:
    effects.transfer(arguments.item(0, "src"), arguments.item(1, "dst"), moves=False)


def _start(*, captures: bool) -> "Function":
    """Return a function that starts a line for a shell, or a program with its arguments."""

    def start(effects: "Effects", arguments: Value) -> Value:
        given = [arguments.item(0, "args", "cmd"), *arguments.items[1:]]
        words = [word for item in given for word in values.spread(item)]
        argv = [word.string for word in words]
        is_line = given[0].kind != LIST and len(argv) == 1
        if is_line or arguments.is_on("shell"):
            argv = ["sh", "-c", " ".join(argv)]
        is_piped = arguments.is_on("capture_output") or arguments.option("stdout") is not NOTHING
        is_shown = arguments.option("stdio").string == "inherit"
        return effects.start(argv, arguments, captures=(captures or is_piped) and not is_shown)

    return start


def run_line(effects: "Effects", arguments: Value) -> Value:
    """Start the first argument in a shell, and return its output."""
    line = values.listed(arguments.items[:1], arguments.item(1).named | arguments.named)
    return _start(captures=True)(effects, line) or NOTHING


def _system(effects: "Effects", arguments: Value) -> None:
    _start(captures=False)(effects, values.listed(arguments.items[:1]))


def _exec_vector(effects: "Effects", arguments: Value) -> None:
    _start(captures=False)(effects, values.listed(arguments.items[1:]))


def _print(effects: "Effects", arguments: Value) -> None:
    if "file" not in arguments.named or arguments.named["file"].text in SCREEN:
        effects.show(arguments)


def _send(effects: "Effects", arguments: Value) -> None:
    """Follow a call such as `json.dump(value, sys.stdout)`."""
    if arguments.item(1).text.startswith(SCREEN):
        effects.show(arguments.item(0))


def _home(effects: "Effects", arguments: Value) -> Value:
    home = effects.state.text("HOME")
    if home == UNKNOWN:
        home = effects.state.home_of("")
    return Value(home, PATH)


def _temp(effects: "Effects", arguments: Value) -> Value:
    return Value(effects.state.text("TMPDIR").strip(UNKNOWN) or "/tmp")


def expand_user(effects: "Effects", arguments: Value) -> Value:
    path = arguments.item(0)
    if path.string.partition("/")[0] != "~":
        return path
    return Value(_home(effects, arguments).text + path.string[1:], path.kind)


def _expand_variables(effects: "Effects", arguments: Value) -> Value:
    home = _home(effects, arguments).text
    text = arguments.item(0).string.replace("${HOME}", home).replace("$HOME", home)
    if "$" in text:
        return NOTHING
    return Value(text)


def _expand_path(effects: "Effects", arguments: Value) -> Value:
    parts = [expand_user(effects, values.listed([part])) for part in arguments.items[::-1]]
    return resolve(effects, values.listed(parts))


def resolve(effects: "Effects", arguments: Value) -> Value:
    path = effects.path(values.path_of(arguments.items))
    if not path:
        return NOTHING
    return Value(os.path.normpath(path), PATH)


def parent(effects: "Effects", arguments: Value) -> Value:
    path = arguments.item(0)
    if UNKNOWN in path.string:
        return NOTHING
    return Value(os.path.dirname(path.string.rstrip("/")) or ".", path.kind)


def glob(effects: "Effects", arguments: Value) -> Value:
    pattern = expand_user(effects, values.listed([values.path_of(arguments.items[:2])])).string
    return values.listed([Value(name, PATH) for name in effects.glob(pattern)])


def children(effects: "Effects", arguments: Value) -> Value:
    return glob(effects, values.listed([arguments.item(0), Value("*")]))


def descendants(effects: "Effects", arguments: Value) -> Value:
    if arguments.item(1).string != "*":
        return NOTHING
    return glob(effects, values.listed([arguments.item(0), Value("**")]))


def _names(effects: "Effects", arguments: Value) -> Value:
    if not arguments.items or arguments.item(0).string == ".":
        return values.listed([Value(name) for name in effects.glob("*")])
    found = effects.glob(f"{arguments.item(0).string}/*")
    return values.listed([Value(os.path.basename(name)) for name in found])


def _as_list(effects: "Effects", arguments: Value) -> Value:
    """Follow `list` and `sorted`, which give only the names of the environment's variables."""
    if arguments.item(0).kind == ENVIRONMENT:
        return NOTHING
    return arguments.item(0)


def _deno_command(effects: "Effects", arguments: Value) -> Value:
    argv = [word.string for word in (arguments.item(0), *arguments.option("args").items)]
    return effects.start(argv, arguments, captures=True)


def _variable(effects: "Effects", arguments: Value) -> Value:
    if not arguments.items:
        return environment()
    return effects.variable(arguments.item(0).string)


def environment() -> Value:
    return Value(kind=ENVIRONMENT, sources=(("printenv",),))


def module(name: str) -> Value:
    name = name.removeprefix("node:")
    return Value(_MODULE_ALIASES.get(name, name), SYMBOL)


def same(effects: "Effects", arguments: Value) -> Value:
    return arguments.item(0)


def _split_line(effects: "Effects", arguments: Value) -> Value:
    return values.listed([Value("sh"), Value("-c"), arguments.item(0)])


_FUNCTIONS: "dict[str, dict[str, Function]]" = {
    "python": {
        "os.remove os.unlink": remove,
        "shutil.rmtree": remove_trees,
        "open io.open codecs.open": open_file,
        "os.truncate": write,
        "os.rename os.renames os.replace shutil.move": move,
        "shutil.copy shutil.copy2 shutil.copyfile shutil.copytree": _copy,
        "os.chmod": lambda effects, arguments: effects.touch(CHMOD, arguments.item(0)),
        "os.system": _system,
        "os.popen subprocess.getoutput subprocess.getstatusoutput": run_line,
        "subprocess.run subprocess.call subprocess.check_call subprocess.Popen": _start(
            captures=False
        ),
        "subprocess.check_output": _start(captures=True),
        "os.execv os.execvp os.execl os.execlp": _exec_vector,
        "shlex.split": _split_line,
        "print pprint.pprint pprint.pp sys.stdout.write sys.stderr.write sys.stdout.writelines "
        "sys.stdout.buffer.write": _print,
        "json.dump shutil.copyfileobj": _send,
        "pathlib.Path pathlib.PosixPath os.path.join": lambda _, given: values.path_of(given.items),
        "pathlib.Path.home": _home,
        "os.getcwd pathlib.Path.cwd os.path.abspath os.path.realpath": resolve,
        "os.path.expanduser": expand_user,
        "os.path.expandvars": _expand_variables,
        "os.path.dirname": parent,
        "tempfile.gettempdir": _temp,
        "glob.glob glob.iglob": glob,
        "os.listdir": _names,
        "os.getenv": _variable,
        "os.chdir": lambda effects, arguments: effects.enter(arguments.item(0)),
        "__import__ importlib.import_module": lambda _, given: module(given.item(0).string),
        "str repr dict os.fspath os.path.normpath json.load json.loads json.dumps yaml.safe_load "
        "base64.b64encode": same,
        "list sorted": _as_list,
    },
    "javascript": {
        "fs.rm fs.unlink Deno.remove": remove,
        "fs.rmdir": _remove_folder,
        "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf": remove_trees,
        "fs.open": open_file,
        "fs.readFile fs.createReadStream Deno.readTextFile Deno.readFile Bun.file": read,
        "fs.writeFile fs.outputFile fs.createWriteStream fs.truncate Deno.writeTextFile "
        "Deno.writeFile Deno.truncate Bun.write": write,
        "fs.appendFile": append,
        "fs.rename fs.move Deno.rename": move,
        "fs.copyFile fs.cp fs.copy Deno.copyFile": _copy,
        "child_process.exec bun.$ Bun.$": run_line,
        "child_process.spawn child_process.execFile Bun.spawn execa.execa": _start(captures=True),
        "console.log console.error console.info console.warn console.dir console.table "
        "console.debug process.stdout.write process.stderr.write": _print,
        "path.join": lambda _, arguments: values.joined(arguments.items, "/"),
        "path.resolve process.cwd Deno.cwd": resolve,
        "path.dirname": parent,
        "fs.readdir": _names,
        "Deno.Command": _deno_command,
        "os.homedir": _home,
        "os.tmpdir": _temp,
        "Deno.env.get Deno.env.toObject": _variable,
        "process.chdir Deno.chdir": lambda effects, arguments: effects.enter(arguments.item(0)),
        "require import": lambda _, arguments: module(arguments.item(0).string),
        "String JSON.stringify JSON.parse util.inspect": same,
        "Object.entries Object.values": lambda _, arguments: values.derived(arguments),
    },
    "ruby": {
        "File.delete File.unlink": _for_each_argument(remove),
        "FileUtils.rm FileUtils.rm_f FileUtils.remove FileUtils.remove_file": remove,
        "FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir "
        "FileUtils.remove_entry FileUtils.remove_entry_secure": remove_trees,
        "open File.open File.new": open_file,
        "File.read File.binread File.readlines File.foreach IO.read IO.readlines IO.foreach": read,
        "File.write File.binwrite File.truncate IO.write": write,
        "FileUtils.touch": append,
        "File.rename FileUtils.mv FileUtils.move": move,
        "FileUtils.cp FileUtils.cp_r FileUtils.copy": _copy,
        "system exec spawn Kernel.system Process.spawn": _start(captures=False),
        "IO.popen Open3.capture2 Open3.capture2e Open3.capture3": _start(captures=True),
        "puts print p pp printf warn STDOUT.puts STDOUT.write $stdout.puts $stdout.write": _print,
        "File.join": lambda _, arguments: values.joined(arguments.items, "/"),
        "Pathname Pathname.new": lambda _, arguments: values.path_of(arguments.items),
        "File.expand_path Dir.pwd Dir.getwd": _expand_path,
        "File.dirname": parent,
        "Dir.home": _home,
        "Dir.tmpdir": _temp,
        "Dir.glob": glob,
        "Dir.chdir": lambda effects, arguments: effects.enter(arguments.item(0)),
        "JSON.parse JSON.generate JSON.pretty_generate": same,
    },
    "perl": {
        "unlink": _for_each_argument(remove),
        "rmtree remove_tree": _for_each_argument(remove_trees),
        "read_file": read,
        "truncate write_file": write,
        "rename move": move,
        "copy": _copy,
        "system exec": _start(captures=False),
        "print say printf": _print,
        "glob": glob,
        "chdir": lambda effects, arguments: effects.enter(arguments.item(0)),
        "join Dumper": lambda _, arguments: values.derived(arguments),
    },
    "php": {
        "unlink": remove,
        "fopen": open_file,
        "file file_get_contents": read,
        "readfile": lambda effects, arguments: effects.show(read(effects, arguments)),
        "file_put_contents": write,
        "rename": move,
        "copy": _copy,
        "system passthru": _system,
        "exec shell_exec popen": run_line,
        "echo print print_r var_dump var_export printf": _print,
        "getenv": _variable,
        "chdir": lambda effects, arguments: effects.enter(arguments.item(0)),
        "trim json_encode fread fgets stream_get_contents": same,
    },
}


def functions_of(language: str) -> "dict[str, Function]":
    table = _FUNCTIONS[language]
    return {name: function for names, function in table.items() for name in names.split()}
