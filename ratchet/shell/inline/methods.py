"""What the methods of paths, strings and the environment do in an inline program."""

from ratchet.shell.inline import library, values
from ratchet.shell.inline.effects import Effects
from ratchet.shell.inline.values import ENVIRONMENT, LIST, NOTHING, PATH, Value

# Methods whose result still shows what the receiver holds.
_KEEPING = (
    " read readline readlines read_text decode encode strip rstrip lstrip splitlines trim trimEnd"
    " toString text json stdout to_s to_json inspect chomp lines each_line gets replace filter"
    " slice sort then catch upper lower get items values each forEach map getline "
)
# The methods of `pathlib.Path` and `Pathname`. The path is the first argument.
_PATH_METHODS: "dict[str, library.Function]" = {
    "unlink delete": library.remove,
    "rmtree": library.remove_trees,
    "open": library.open_file,
    "read_text read_bytes read readlines": library.read,
    "write_text write_bytes write": library.write,
    "touch": library.append,
    "rename": library.move,
    "joinpath join": lambda _, arguments: values.path_of(arguments.items),
    "expanduser expand_path": library.expand_user,
    "resolve absolute": library.resolve,
    "parent": library.parent,
    "glob": library.glob,
    "iterdir children": library.children,
    "rglob": library.descendants,
    "as_posix to_s": library.same,
}


def call_method(effects: "Effects", receiver: Value, name: str, arguments: Value) -> Value:
    """Follow a method, or a property, of a value that is not a module."""
    if receiver.kind == PATH:
        method = name
        if name == "replace" and len(arguments.items) == 1:
            method = "rename"
        for names, function in _PATH_METHODS.items():
            if method in names.split():
                given = values.listed([receiver, *arguments.items], arguments.named)
                return function(effects, given) or NOTHING
    if receiver.kind == ENVIRONMENT:
        return _of_environment(effects, name, arguments)
    if name == "format":
        return values.formatted(receiver, "{}", arguments.items)
    if name == "join":
        items = receiver
        separator = arguments.item(0)
        if receiver.kind != LIST:
            items = separator
            separator = receiver
        if items.kind == LIST:
            return values.joined(items.items, separator.string)
        return values.derived(items, separator)
    if name == "split" and not arguments.items and not receiver.sources:
        return values.listed([Value(word) for word in receiver.string.split()[:200]])
    if name == "pipe" and arguments.item(0).text in library.SCREEN:
        effects.show(receiver)
    is_into_lines = name == "split" and arguments.item(0).string == "\n"
    if is_into_lines or f" {name} " in _KEEPING:
        return values.derived(receiver)
    return NOTHING


def _of_environment(effects: "Effects", name: str, arguments: Value) -> Value:
    if name in ("get", "fetch"):
        return effects.variable(arguments.item(0).string)
    if name in ("copy", "to_h", "to_hash"):
        return library.environment()
    if name in ("items", "values", "inspect", "to_a", "each", "each_pair"):
        return values.derived(library.environment())
    if not arguments.items and not name.islower():  # As in `process.env.NAME`.
        return effects.variable(name)
    return NOTHING
