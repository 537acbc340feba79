"""Bash's grammar. Text that does not parse is passed over, so all that does parse is judged."""

from ratchet.shell.scanner import NAME_CHARACTERS, WORD_ENDS, Scanner
from ratchet.shell.syntax import Parameter, Pipeline, Redirect, ShellCommand, Text, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.syntax import Script, Word

_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>")
# In zsh, `!` or `|` after one of these overrides `noclobber`.
_FORCEABLE = (">", ">>", ">&", "&>", "&>>")
_ARM_ENDS = (";;&", ";;", ";&")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}", ")", *_ARM_ENDS)
_COMPOUND_OPENERS = ("(", "{", "[[", "if", "while", "until", "for", "select", "case", "function")
DECLARERS = ("export", "local", "declare", "typeset", "readonly")


def parse(text: str, depth: int = 0) -> "Script":
    return Parser(text, depth).script()


class Parser(Scanner):
    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text, depth)
        self._heredocs: list[tuple[Redirect, bool]] = []
        self._substitutions = 0

    def script(self, *closers: str) -> "Script":
        """Read pipelines up to the end or to one of the closers, which is left unread."""
        pipelines: Script = []
        joiner = ";"
        while True:
            self.skip_lines()
            token = self.token()
            if not token or token in closers:
                self.well_formed &= joiner == ";"
                return pipelines
            if token in _CLOSERS or (token in (";", "&", "|") and self.peek(2) != "&>"):
                self.at += len(token)
                self.well_formed = False
                continue
            pipelines.append(self._pipeline(joiner))
            joiner = self.take_any(("&&", "||")) or ";"
            if joiner == ";" and self.token() not in _ARM_ENDS:
                pipelines[-1].background = self.take_any((";", "&")) == "&"

    def body(self, *closers: str) -> "tuple[Script, str]":
        """Read a nested script, and return it with the closer that ended it."""
        self.deeper()
        script = self.script(*closers)
        self.depth -= 1
        closer = self.token()
        self.at += len(closer)
        self.well_formed &= bool(closer)
        return script, closer

    def nested_script(self) -> "Script":
        outer = self._heredocs
        self._heredocs = []
        self._substitutions += 1
        script = self.body(")")[0]
        self._substitutions -= 1
        outer += self._heredocs
        self._heredocs = outer
        return script

    def separate_script(self, text: str) -> "Script":
        inner = Parser(text, self.depth)
        inner.deeper()
        return inner.script()

    def token(self) -> str:
        """Return the operator or short bare word that comes next, without consuming it."""
        ahead = self.peek(9)
        for size, character in enumerate(ahead):
            if character not in WORD_ENDS:
                continue
            if size:
                return ahead[:size]
            for end in _ARM_ENDS:
                if ahead.startswith(end):
                    return end
            return character
        return ahead

    def keyword(self, word: str) -> bool:
        """Consume the word if it comes next, and return whether it did."""
        found = self.token() == word and self.take(word)
        self.skip_blanks()
        return found

    def skip_blanks(self) -> None:
        self.span(" \t\r")
        while self.take("\\\n"):
            self.span(" \t\r")
        if self.peek() == "#":
            self.until("\n")

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self.take("\n"):
            waiting = self._heredocs
            self._heredocs = []
            for redirect, strip_tabs in waiting:
                self._read_heredoc(redirect, strip_tabs)
            self.skip_blanks()

    def command(self) -> ShellCommand:
        token = self.token()
        if token not in _COMPOUND_OPENERS:
            return self._simple()
        from ratchet.shell import compounds

        command = compounds.read(self, token)
        self.skip_blanks()
        while self._redirect(command):
            self.skip_blanks()
        return command

    def _pipeline(self, joiner: str) -> Pipeline:
        pipeline = Pipeline([], joiner)
        token = self.token()
        while token in ("!", "time", "coproc") and not self._is_time_program():
            self.keyword(token)
            self.keyword("-p")
            self.keyword("--")
            pipeline.negated ^= token == "!"
            token = self.token()
        pipeline.commands.append(self.command())
        while self.peek(2) != "||" and self.take_any(("|&", "|")):
            self.skip_lines()
            start = self.at
            pipeline.commands.append(self.command())
            self.well_formed &= self.at > start
        return pipeline

    def _is_time_program(self) -> bool:
        return self.peek(6) == "time -" and self.peek(8) not in ("time -p ", "time -- ")

    def _simple(self) -> ShellCommand:
        command = ShellCommand("simple")
        start = end = self.at
        while True:
            if not (self._redirect(command) or self._assignment(command)):
                word = self.word()
                if not word:
                    break
                command.words.append(word)
            end = self.at
            self.skip_blanks()
        command.source = self.text[start:end]
        if self.peek() == "(" and command.words:
            from ratchet.shell import compounds

            return compounds.after_words(self, command)
        return command

    def _assignment(self, command: ShellCommand) -> bool:
        if command.words and literal(command.words[0]) not in DECLARERS:
            return False
        start = self.at
        name = self.span(NAME_CHARACTERS)
        # Setting one element of an array leaves the whole of it unknown.
        index: Word = []
        if name and self.take("["):
            index = [Parameter("", True, operand=self.expansions_in(self.until("] \t\n;&|")))]
            self.take("]")
        operator = self.take_any(("=", "+="))
        if not name or name[0].isdigit() or not operator:
            self.at = start
            return False
        name += operator[:-1]
        is_array = self.take("(")
        value = self._array() if is_array else [index + self.word()]
        command.assignments.append((name, value, is_array))
        return True

    def _array(self) -> "list[Word]":
        words = []
        self.skip_lines()
        word = self.word()
        while word:
            words.append(word)
            self.skip_lines()
            word = self.word()
        self.expect(")")
        return words

    def _redirect(self, command: ShellCommand) -> bool:
        start = self.at
        descriptor = self.span("0123456789")
        operator = ""
        if self.peek(2) not in ("<(", ">("):
            operator = self.take_any(_REDIRECTS)
        if not operator:
            self.at = start
            return False
        if self.peek() in ("!", "|") and operator in _FORCEABLE:
            operator += self.advance()
        is_spaced = self.peek() == " "
        self.skip_blanks()
        target = self.word()
        is_simple = command.kind == "simple"
        # To Bash, zsh's `>! file` writes to `!`, and the file is an argument.
        if operator[-1] == "!" and is_spaced and target and command.words and is_simple:
            command.words.append(target)
        self.well_formed &= bool(target)
        redirect = Redirect(descriptor, operator, target)
        if operator.startswith("<<"):
            redirect.operator = "<<"
        if operator in ("<<", "<<-"):
            self._heredocs.append((redirect, operator == "<<-"))
        command.redirects.append(redirect)
        return True

    def _read_heredoc(self, redirect: Redirect, strip_tabs: bool) -> None:
        texts = [part for part in redirect.target if isinstance(part, Text)]
        delimiter = "".join(part.value for part in texts)
        lines = []
        while self.at < len(self.text):
            if strip_tabs:
                self.span("\t")
            if self._substitutions and self.text.startswith(delimiter + ")", self.at):
                self.at += len(delimiter)
                break
            line = self.until("\n")
            self.take("\n")
            if line.removesuffix("\r") == delimiter:
                break
            lines.append(line + "\n")
        body = "".join(lines)
        if any(part.quoted for part in texts):
            redirect.target = [Text(body, quoted=True)]
        else:
            redirect.target = self.expansions_in(body)
