"""The marks by which ratchet knows its own words in a user's folder, in old forms and new."""

_MARKDOWN = (".md", ".markdown")
_SIGNED_WITHIN = 8192


def block_edges(name: str, suffix: str) -> list[str]:
    """Return the lines that open and close a named block, in a file with this suffix."""
    return [comment(f"ratchet {name}: {edge}", suffix) for edge in ("begin", "end")]


def has_block(source: str, name: str) -> bool:
    """Return whether a page holds the block, or the one-line mark that it once had."""
    return f"<!-- ratchet {name}:" in source


def signature(command: str) -> str:
    """Return the words that mark a whole file as a command's own."""
    return f"Written by ratchet {command}, which replaces this file"


def comment(words: str, suffix: str) -> str:
    if suffix.lower() in _MARKDOWN:
        return f"<!-- {words} -->"
    return f"# {words}"


def is_signed(source: str, command: str) -> bool:
    """Return whether a page or a script begins with the mark of a command or of its subcommand."""
    start = source[:_SIGNED_WITHIN]
    if start.startswith("#!"):
        start = start.partition("\n")[2]
    forms = [f"<!-- {signature(command)}. -->", f"# Written by `ratchet {command}"]
    if command == "torque":
        forms.append("# Ratchet log: ")
    return start.startswith(tuple(forms))
