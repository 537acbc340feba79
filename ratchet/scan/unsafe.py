"""Calls that let a value act as code: in a shell, in SQL, in a deserialiser or in `eval`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratchet.scan.expressions import Expressions
from ratchet.scan.source import Source

SHELL = "a shell command is built from a value; pass a list of arguments"
SQL = "SQL is built from a value; pass the value as a parameter"
LOAD = "this deserialiser can run code from its input; use a data format such as JSON"
EVAL = "a value is run as code; parse it instead"


class _Sink(NamedTuple):
    """A call that is unsafe unless its first argument is constant."""

    message: str
    hints: str
    """Words, one of which the call holds. They are much quicker to look for than `call`."""
    call: str
    """Matches the code up to the opening bracket."""
    file_has: str = ""
    call_has: str = ""
    call_lacks: str = r"(?!)"
    takes_data: bool = True
    """False if the data came earlier, so that the arguments say nothing."""


# Neither a method nor a definition.
_BARE = r"(?<![\w.$>:])(?<!def )(?<!function )"
_PICKLE = r"(?:c?[pP]ickle|_pickle|cloudpickle|dill|marshal)"
_NODE_SHELL = r"""["'](?:node:)?(?:child_process|shelljs)["']"""
_PYTHON = (
    _Sink(
        SHELL,
        "system popen output _shell",
        r"\b(?:os\.(?:system|popen)|(?:subprocess|commands)\.get(?:status)?output"
        r"|create_subprocess_shell)",
    ),
    _Sink(SHELL, "system popen", rf"{_BARE}(?:system|popen)", r"from os import .*(?:system|popen)"),
    _Sink(
        SHELL,
        "shell",
        r"\b(?:run|call|check_call|check_output|Popen)",
        call_has=r"\bshell\s*=\s*(?:True|1)",
    ),
    _Sink(
        LOAD,
        "ickle dill marshal unsafe_load",
        rf"\b(?:{_PICKLE}\.(?:loads?|Unpickler)|jsonpickle\.decode|(?:pd|pandas)\.read_pickle"
        r"|yaml\.unsafe_load(?:_all)?)",
    ),
    _Sink(LOAD, "ickle dill marshal", rf"{_BARE}loads?", rf"from {_PICKLE} import .*\bload"),
    _Sink(LOAD, "yaml.load", r"\byaml\.load(?:_all)?", call_lacks=r"Safe|Base|Full|safe"),
    _Sink(EVAL, "eval( exec(", rf"{_BARE}(?:builtins\.)?(?:eval|exec)"),
)
_SCRIPT = (
    _Sink(
        SHELL,
        "exec",
        rf"(?:{_BARE}|\b(?:child_?[pP]rocess\w*|child|cp|shell(?:js)?|require\(\0+\))\.)"
        r"exec(?:Async|Promise)?|(?<!function )\bexecSync",
        _NODE_SHELL,
    ),
    _Sink(SHELL, "shell", r"\b(?:spawn|execFile)(?:Sync)?", call_has=r"\bshell\s*:\s*true"),
    _Sink(LOAD, "unserialize", r"\bunserialize", r"""["'](?:node-serialize|serialize-to-js)["']"""),
    _Sink(EVAL, "eval(", rf"(?:{_BARE}|\b(?:window|global|globalThis)\.)eval"),
    _Sink(EVAL, "Function( runIn", rf"{_BARE}Function|\bvm\.runIn\w*Context"),
)
_JVM = (
    _Sink(
        SHELL,
        ".exec(",
        r"(?:getRuntime\(\)|\b(?:runtime|rt))\s*\.exec",
        call_lacks=r"\[\]|arrayOf|[aA]rray\(",
    ),
    _Sink(LOAD, "ObjectInputStream XMLDecoder", r"(?<!class )\b(?:ObjectInputStream|XMLDecoder)"),
    _Sink(EVAL, ".eval", r"(?:[eE]ngine\w*(?:\(\0*\))?)\.eval", "ScriptEngine"),
    _Sink(EVAL, ".evaluate(", r"[sS]hell(?:\(\))?\.evaluate", "GroovyShell"),
)
_SINKS = {
    "Python": _PYTHON,
    "JavaScript": _SCRIPT,
    "TypeScript": _SCRIPT,
    "Java": _JVM,
    "Kotlin": _JVM,
    "C#": (
        _Sink(
            LOAD,
            "Formatter NetDataContractSerializer",
            r"\bnew (?:(?:Binary|Soap|Los|ObjectState)Formatter|NetDataContractSerializer)",
            takes_data=False,
        ),
        _Sink(EVAL, "CSharpScript", r"\bCSharpScript\.(?:Evaluate|Run)Async(?:<\w+>)?"),
    ),
    "PHP": (
        _Sink(
            SHELL,
            "exec system passthru open",
            rf"{_BARE}(?:exec|shell_exec|system|passthru|popen|proc_open)",
            call_lacks=r"^\s*(?:\[|array\()",
        ),
        _Sink(LOAD, "unserialize", rf"{_BARE}unserialize", call_lacks=r"allowed_classes\W+false"),
        _Sink(EVAL, "eval", rf"{_BARE}eval"),
    ),
}
# `sh -c COMMAND` as a list of arguments, which every language can write.
_SHELL_PROGRAM = re.compile(
    r"""["'](?:/[\w/]*/)?(?:(?:ba|da|z)?sh|cmd|powershell|pwsh)(?:\.exe)?["']"""
    r"""[\s\w,;.=&(){\[]{1,60}?(?P<flag>\$?["'](?:-l?c|/[cC]|-Command))"""
    r"""(?P<next>["']\s*(?:,|\)\s*\.arg\()| )"""
)
_STATEMENT = re.compile(
    r"""(?is)[\w$@]{0,2}["'`#(\s]+(?:select\s.*\bfrom\b|(?:insert|replace)\s+(?:or \w+ |ignore )?"""
    r"into\b|from\s+\w+(?:\s+\w+)?\s+where\s+[\w.]+\s*(?:[=<>]|like\b)|update\s.*\bset\b|delete\s+from\b|with\s.*\bas\s*\(.*\bselect\b"
    r"|(?:create|drop|alter|truncate)\s+(?:\w+ )?(?:table|index|view|database|schema|user)\b)"
)
_SQL_START = re.compile(
    r"""(?i)[\w$@]{0,2}["'`#(\s]+(?:select|insert|replace|update|delete|with|create|drop|alter"""
    r"|truncate|from)\s"
)
_RUNS_SQL = re.compile(
    r"(?i)\b(?:(?:\w+_|\$)?(?:exec(?:ute)?|query|prepare)(?!\w*interpolated)\w*|raw\w*|\w*sqlraw\w*"
    r"|read_sql\w*|fetch\w*|create\w*query|\w+command|\w+dataadapter|addbatch|text)"
    r"\s*(?:<[\w<>\[\], ]*>)?\("
    r"|\b(?:db|conn\w*|tx|jdbc\w*)(?:\.|->|::)(?!\w*interpolated)\w+\(|\bCommandText\s*="
)
_SQL_ARGUMENTS = 3
"""A context, a connection or a destination may come before the statement."""
_DEFINITION = re.compile(r"\)[ \t]*(?:\{|:[ \w<>\[\]|]+\{)")


def find(source: Source) -> list[tuple[int, str]]:
    """Return the line and the message of each unsafe call."""
    expressions = Expressions(source)
    found = [
        *_in_calls(source, expressions),
        *((at, SHELL) for at in _in_shell_arguments(source, expressions)),
        *((at, SHELL) for at in _in_backticks(source, expressions)),
        *((at, SQL) for at in _in_sql(source, expressions)),
    ]
    return sorted({(source.line(at), message) for at, message in found})


def _in_calls(source: Source, expressions: Expressions) -> Iterator[tuple[int, str]]:
    code = expressions.code
    for sink in _SINKS.get(source.language.name, ()):
        if not any(hint in code for hint in sink.hints.split()):
            continue
        if not re.search(sink.file_has, source.text):
            continue
        for call in re.finditer(rf"(?:{sink.call}) ?\(", code):
            if _is_unsafe(sink, call.end(), source, expressions):
                yield call.start(), sink.message


def _is_unsafe(sink: _Sink, start: int, source: Source, expressions: Expressions) -> bool:
    arguments = expressions.arguments(start)
    end = arguments[-1][1]
    if _DEFINITION.match(expressions.code, end) and source.language.name != "Kotlin":
        return False
    if not re.search(sink.call_has, expressions.code[start:end]):
        return False
    if re.search(sink.call_lacks, source.text[start:end]):
        return False
    if not sink.takes_data:
        return True
    # `new Function("a", body)` takes its code last.
    if expressions.code.endswith("Function(", 0, start):
        return expressions.makeup(arguments[-1]).has_values
    return expressions.makeup(arguments[0]).has_values


def _in_shell_arguments(source: Source, expressions: Expressions) -> Iterator[int]:
    for match in _SHELL_PROGRAM.finditer(source.text):
        # In code, something that is no string stands between the program and its flag.
        between = match.start("flag") - 1
        is_code = expressions.is_literal(match.start()) and not expressions.is_literal(between)
        start = match.start("flag") if match["next"] == " " else match.end()
        if is_code and expressions.makeup(expressions.arguments(start)[0]).has_values:
            yield match.start()


def _in_backticks(source: Source, expressions: Expressions) -> Iterator[int]:
    if source.language.name == "PHP":
        for start, end in source.strings:
            if source.text[start] == "`" and expressions.makeup((start, end)).has_values:
                yield start


def _in_sql(source: Source, expressions: Expressions) -> Iterator[int]:
    if not any(_SQL_START.match(source.text, *span) for span in source.strings):
        return
    for call in _RUNS_SQL.finditer(expressions.code):
        for argument in expressions.arguments(call.end())[:_SQL_ARGUMENTS]:
            makeup = expressions.makeup(argument)
            if _STATEMENT.match(" ".join(makeup.literals)):
                if makeup.has_values:
                    yield call.start()
                break
