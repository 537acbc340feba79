"""Find the `ratchet …` lines in a text, and say what is wrong with one."""

import re
import shlex

import click

from ratchet import cli

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
_CALL = re.compile(r"""(?:^\s*(?:\$ )?|[|;&] |\$\()(?:"?[\w./~${}-]*/)?ratchet"? +(.+)""")
# What a manual writes where a value goes: ID, N…, <repo>, *.
_PLACEHOLDER = re.compile(r"[A-Z][A-Z_=]*(…|\.\.\.)?|<.*>|…|\.\.\.|\*")


def in_markdown(text):
    """The arguments of each `ratchet` call in shell blocks and code spans."""
    snippets = re.findall(r"`([^`]+)`", _FENCE.sub("", text).replace("\\|", "|").replace("\n", " "))
    for language, block in _FENCE.findall(text):
        lines = block.replace("\\\n", " ").splitlines()
        prompted = [line for line in lines if line.startswith("$ ")]
        snippets += prompted or (lines if language in ("", "sh", "bash") else [])
    return [found[1] for snippet in snippets if (found := _CALL.search(snippet))]


def words(arguments):
    """A call's words, up to the first shell operator."""
    lexer = shlex.shlex(arguments, posix=True, punctuation_chars="|&;()")
    lexer.whitespace_split = True
    kept = []
    for word in lexer:
        if re.fullmatch(r"[|&;()]+|\d?[<>]+|<<.*", word):
            break
        kept.append(word)
    return kept


def problem(arguments):
    """The first unknown command or flag of a call, which may be a synopsis. None if all exist."""
    command = cli.root
    remaining = (word.strip("[]…") or word for word in words(arguments))
    for word in remaining:
        if re.match(r"--?[a-zA-Z]", word):
            name, has_value, _ = word.partition("=")
            option = next((param for param in command.params if name in param.opts), None)
            if option is None and name not in ("-h", "--help"):
                return f"`{command.name}` has no flag {name}"
            if option and not (option.is_flag or has_value) and isinstance(command, click.Group):
                next(remaining, None)
        elif isinstance(command, click.Group):
            if _PLACEHOLDER.fullmatch(word):
                return None
            try:
                command = command.resolve_command(click.Context(command), [word])[1]
            except click.UsageError:
                return f"`{command.name}` has no command {word}"
    return None


def all_commands(command=cli.root, path=()):
    """Every command and group, by the words that name it."""
    found = {path: command}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            found |= all_commands(command.get_command(context, name), (*path, name))
    return found
