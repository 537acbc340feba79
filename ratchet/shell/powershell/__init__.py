"""PowerShell's front end. It builds the same tree as Bash's, so the same rules judge it."""

from ratchet.shell.powershell import cmdlets
from ratchet.shell.scanner import NAME_CHARACTERS, Scanner
from ratchet.shell.syntax import Parameter, Pipeline, Redirect, ShellCommand, Substitution, Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.syntax import Script, Word

_WORD_ENDS = " \t\r\n;|&,(){}>"
_BLOCK_KEYWORDS = (
    "if", "elseif", "else", "while", "do", "until", "for", "switch", "try", "catch", "finally",
    "function", "filter", "trap", "begin", "process", "end", "param",
)  # fmt: skip
_PLAIN_VALUES = "values"
_AUTOMATIC = {"home": "HOME", "pwd": "PWD", "psitem": "_"}
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


def parse(text: str) -> "Script":
    return _PowerShellParser(text.translate(_QUOTES)).script("")


class _PowerShellParser(Scanner):
    def script(self, closer: str) -> "Script":
        """Read statements up to the end or to the closer, which is consumed."""
        self.deeper()
        pipelines: Script = []
        joiner = ";"
        while True:
            self._skip(" \t\r\n;")
            if not self.peek() or (closer and self.take(closer)):
                self.depth -= 1
                return pipelines
            start = self.at
            pipelines.append(self._statement(joiner))
            joiner = self.take_any(("&&", "||")) or ";"
            if self.at == start:  # Skip a character that begins no statement.
                self.at += 1

    def _skip(self, blanks: str = " \t\r") -> None:
        while True:
            self.span(blanks)
            if self.take("<#"):
                self._through("#>")
            elif self.peek() == "#":
                self.until("\n")
            elif not self.take_any(("`\n", "`\r\n")):
                return

    def _through(self, closer: str) -> str:
        """Consume the text up to and including the closer, and return it without the closer."""
        end = self.text.find(closer, self.at)
        if end < 0:
            end = len(self.text)
        body = self.text[self.at : end]
        self.at = min(end + len(closer), len(self.text))
        return body

    def _statement(self, joiner: str) -> Pipeline:
        start = self.at
        name = ""
        if self.take("$"):
            name = self._variable()
        self._skip()
        if not (name and self.take("=")):
            self.at = start
            return Pipeline(self._stages(), joiner)
        self._skip()
        command = ShellCommand("simple")
        command.assignments.append((name, _values([Pipeline(self._stages())]), True))
        return Pipeline([command], joiner)

    def _stages(self) -> list[ShellCommand]:
        stages = [self._command(piped=False)]
        while self.peek(2) != "||" and self.take("|"):
            self._skip(" \t\r\n")
            stages.append(self._command(piped=True))
        return stages

    def _command(self, *, piped: bool) -> ShellCommand:
        start = self.at
        if self.peek(12).lower().replace(" ", "").startswith("foreach($"):
            return self._foreach()
        is_called = self.peek(2) != "&&" and bool(self.take_any(("&", ". ")))
        self._skip()
        is_value = not is_called and self.peek() in ("$", "'", '"', "(", "@", "[")
        command = ShellCommand("simple")
        blocks = self._arguments(command)
        command.source = self.text[start : self.at].strip()
        if is_value or cmdlets.name_of(command) in _BLOCK_KEYWORDS:
            values = [cmdlets.as_text(word) for word in command.words if word is not cmdlets.COMMA]
            program = ":"
            if is_value:
                program = "echo"
                command.name = _PLAIN_VALUES
            command.words = [[Text(program, quoted=False)], *values]
        else:
            command = cmdlets.translate(command, piped=piped)
        if blocks:
            return _with_blocks(command, blocks, piped=piped)
        return command

    def _foreach(self) -> ShellCommand:
        self.until("$")
        self.take("$")
        loop = ShellCommand("for", name=self._variable())
        self._skip()
        self.at += 2  # `in`
        loop.words = _values(self.script(")"))
        self._skip(" \t\r\n")
        body: Script = []
        if self.take("{"):
            body = self.script("}")
        loop.bodies.append(body)
        return loop

    def _arguments(self, command: ShellCommand) -> "list[Script]":
        """Fill in the words and redirects. Returns the script blocks among them."""
        blocks = []
        while True:
            self._skip()
            start = self.at
            descriptor = self.span("0123456789*")
            operator = self.take_any((">>", ">"))
            if operator:
                self._skip()
                is_merge = self.take("&")
                target = self._word()
                if not is_merge:
                    target = cmdlets.as_path(target)
                    command.redirects.append(Redirect(descriptor.strip("*"), operator, target))
                continue
            self.at = start
            if self.take_any(("{", "@{")):
                blocks.append(self.script("}"))
            elif self.take(","):
                command.words.append(cmdlets.COMMA)
            else:
                word = self._word()
                if not word:
                    return blocks
                command.words.append(word)

    def _word(self) -> "Word":
        if self.take_any(("(", "@(")):
            word: Word = [Substitution(self.script(")"), quoted=False)]
            return self._member(word)
        if self.take_any(("@'\n", "@'\r\n")):
            return [Text(self._through("\n'@"), quoted=True)]
        if self.take_any(('@"\n', '@"\r\n')):
            return _PowerShellParser(self._through('\n"@'), self.depth + 1)._interpolated("")
        word = []
        while True:
            plain = self.until(_WORD_ENDS + "'\"$`")
            if plain:
                word.append(Text(plain, quoted=False))
            if self.take("'"):
                text = self._through("'")
                if self.peek() == "'":  # A doubled quote stands for one.
                    text += "'"
                word.append(Text(text, quoted=True))
            elif self.take('"'):
                word += self._interpolated('"')
            elif self.take("$"):
                word += self._member([self._dollar()])
            elif self.peek(2) not in ("`\n", "`\r") and self.take("`"):
                word.append(Text(self.advance(), quoted=True))
            else:
                return word

    def _member(self, word: "Word") -> "Word":
        """Read a member. `.FullName` and `.Path` leave a path as it is; others are unknown."""
        if not (self.peek(2)[1:].isalpha() and self.take(".")):
            return word
        if self.span(NAME_CHARACTERS).lower() in ("fullname", "path"):
            return word
        return [Parameter("", quoted=True, operand=word)]

    def _interpolated(self, closer: str) -> "Word":
        word: Word = []
        while True:
            word.append(Text(self.until(closer + "$`"), quoted=True))
            if self.take("`"):
                escaped = self.advance()
                word.append(Text({"n": "\n", "t": "\t"}.get(escaped, escaped), quoted=True))
            elif self.take("$"):
                word.append(self._dollar())
            elif closer and self.take(closer * 2):
                word.append(Text(closer, quoted=True))
            else:
                self.take(closer)
                return word

    def _dollar(self) -> Text | Parameter | Substitution:
        if self.take("("):
            return Substitution(self.script(")"), quoted=True)
        name = self._variable()
        constants = {"": "$", "null": "/dev/null", "true": "$true", "false": "$false"}
        if name in constants:
            return Text(constants[name], quoted=True)
        # Where Windows' own variables are not set, their counterparts stand in.
        counterpart = {"USERPROFILE": "HOME", "TEMP": "TMPDIR", "TMP": "TMPDIR"}.get(name)
        if counterpart:
            fallback: Word = [Parameter(counterpart, True, ":-", [Text("/tmp", quoted=True)])]
            return Parameter(name, True, ":-", fallback)
        if not name.isupper():
            name += "[@]"
        return Parameter(name, quoted=True)

    def _variable(self) -> str:
        """Read a variable's name: in upper case for the environment's, and otherwise lower."""
        name = self._through("}") if self.take("{") else self.span(NAME_CHARACTERS)
        if name.lower() in ("env", "script", "global") and self.take(":"):
            name = f"{name}:{self.span(NAME_CHARACTERS)}"
        scope, _, name = name.lower().rpartition(":")
        if scope == "env":
            return name.upper()
        return _AUTOMATIC.get(name, name)


def _values(script: "Script") -> "list[Word]":
    """Return what a statement yields. Plain values are taken whole, with their spaces."""
    stages = [command for pipeline in script for command in pipeline.commands]
    if len(stages) == 1 and stages[0].name == _PLAIN_VALUES:
        return stages[0].words[1:]
    return [[Substitution(script, quoted=False)]]


def _with_blocks(command: ShellCommand, blocks: "list[Script]", *, piped: bool) -> ShellCommand:
    """Return a command that also runs its script blocks: in a pipeline, once for each `$_`."""
    if piped and command.source.lower().startswith(("where", "?")):
        tests = ShellCommand("group", [pipeline for block in blocks for pipeline in block])
        tests.redirects.append(Redirect("", ">", [Text("/dev/null", quoted=True)]))
        return ShellCommand("group", [Pipeline([tests]), Pipeline([command])])
    body = [Pipeline([command])]
    for block in blocks:
        body.append(Pipeline([ShellCommand("if", [Pipeline([cmdlets.simple(":")])], block)]))
    if not piped:
        return ShellCommand("group", body)
    return ShellCommand("while", [Pipeline([cmdlets.simple("read", "_")])], body)
