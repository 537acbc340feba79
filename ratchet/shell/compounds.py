"""The grammar of Bash's compound commands. Most tool calls have none, and never load this."""

from ratchet.shell.parser import Parser
from ratchet.shell.scanner import WORD_ENDS
from ratchet.shell.syntax import Parameter, Pipeline, ShellCommand, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.syntax import Script


def read(parser: Parser, opener: str) -> ShellCommand:
    """Read the compound command that begins with `opener`, which is still unread."""
    expression = parser.arithmetic()
    if expression is not None:
        command = ShellCommand("test")
        command.words.append(expression)
        return command
    parser.keyword(opener)
    return _READERS[opener](parser)


def after_words(parser: Parser, command: ShellCommand) -> ShellCommand:
    """Read a `(` after a word: a function's definition, or syntax that is not Bash's."""
    start = parser.at
    parser.take("(")
    parser.skip_blanks()
    if len(command.words) == 1 and parser.take(")"):
        return _function_body(parser, literal(command.words[0]) or "")
    parser.at = start
    parser.well_formed = False
    return command


def _required_body(parser: Parser, *closers: str) -> "tuple[Script, str]":
    script, closer = parser.body(*closers)
    parser.well_formed &= bool(script)
    return script, closer


def _subshell(parser: Parser) -> ShellCommand:
    return ShellCommand("subshell", _required_body(parser, ")")[0])


def _group(parser: Parser) -> ShellCommand:
    return ShellCommand("group", _required_body(parser, "}")[0])


def _if(parser: Parser) -> ShellCommand:
    command = ShellCommand("if")
    closer = "elif"
    while closer == "elif":
        condition = _required_body(parser, "then")[0]
        branch, closer = _required_body(parser, "elif", "else", "fi")
        command.bodies += [condition, branch]
    if closer == "else":
        command.bodies.append(_required_body(parser, "fi")[0])
    return command


def _while(parser: Parser) -> ShellCommand:
    return ShellCommand("while", _required_body(parser, "do")[0], _required_body(parser, "done")[0])


def _for(parser: Parser) -> ShellCommand:
    command = ShellCommand("for")
    expression = parser.arithmetic()
    if expression is not None:
        command.words.append([Parameter("", quoted=True, operand=expression)])
    else:
        command.name = literal(parser.word()) or ""
        parser.skip_lines()
        is_zsh = parser.take("(")
        if is_zsh or parser.keyword("in"):
            word = parser.word()
            while word:
                command.words.append(word)
                parser.skip_blanks()
                word = parser.word()
            parser.well_formed &= not (is_zsh and parser.take(")"))
        else:
            command.words.append([Parameter("@", quoted=True)])
    parser.skip_blanks()
    parser.take(";")
    parser.skip_lines()
    if parser.keyword("{"):
        closer = "}"
    else:
        closer = "done"
        parser.well_formed &= parser.keyword("do")
    command.bodies.append(_required_body(parser, closer)[0])
    return command


def _case(parser: Parser) -> ShellCommand:
    command = ShellCommand("case")
    command.words.append(parser.word())
    parser.skip_lines()
    parser.well_formed &= parser.keyword("in")
    closer = ";;"
    while closer.startswith(";"):
        parser.skip_lines()
        if parser.keyword("esac"):
            break
        parser.take("(")
        while True:
            parser.skip_blanks()
            command.words.append(parser.word())
            parser.skip_blanks()
            if not parser.take("|"):
                break
        parser.expect(")")
        arm, closer = parser.body(";;", ";&", ";;&", "esac")
        command.bodies.append(arm)
    return command


def _double_brackets(parser: Parser) -> ShellCommand:
    """Read `[[ ]]`, in which the signs that elsewhere redirect or join only compare."""
    command = ShellCommand("test")
    while not parser.keyword("]]"):
        if parser.peek() in ("", ";"):
            parser.well_formed = False
            break
        word = parser.word()
        if word:
            command.words.append(word)
        parser.span(WORD_ENDS.replace(";", ""))
    return command


def _function(parser: Parser) -> ShellCommand:
    name = literal(parser.word()) or ""
    parser.skip_blanks()
    parser.take_any(("()", "( )"))
    return _function_body(parser, name)


def _function_body(parser: Parser, name: str) -> ShellCommand:
    parser.skip_lines()
    parser.deeper()
    body = parser.command()
    parser.depth -= 1
    parser.well_formed &= body.kind != "simple"
    if not name:  # A function without a name is zsh's, and runs at once.
        return ShellCommand("group", [Pipeline([body])])
    return ShellCommand("function", [Pipeline([body])], name=name)


_READERS = {
    "(": _subshell,
    "{": _group,
    "[[": _double_brackets,
    "if": _if,
    "while": _while,
    "until": _while,
    "for": _for,
    "select": _for,
    "case": _case,
    "function": _function,
}
