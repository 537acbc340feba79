"""Reads an inline program from top to bottom, and follows its calls with the values that it knows.

One loose grammar serves all the languages: it knows names, calls, strings and assignments, and
passes over the rest. Every statement is taken to run once, whatever branch or function it is in.
"""

from ratchet.shell import UNKNOWN
from ratchet.shell.inline import imports, library, operators, tokens, values
from ratchet.shell.inline.cursor import PREFIXES, TokenCursor
from ratchet.shell.inline.effects import Effects
from ratchet.shell.inline.program import Program
from ratchet.shell.inline.tokens import COMMAND, NAME, OTHER, STRING, WORDS, Token
from ratchet.shell.inline.values import EITHER, ENVIRONMENT, LIST, NOTHING, SYMBOL, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options

_MAX_NESTED_STRINGS = 4
_STARTS_VALUE = (NAME, STRING, COMMAND, WORDS, OTHER, "(", "[", "{", "<", "!", "-", "\\")
_KEYWORDS = {
    "if", "elif", "else", "elsif", "unless", "while", "until", "do", "then", "end", "return",
    "as", "in", "of", "and", "or", "is", "assert", "try", "except", "for", "foreach", "def",
    "function", "lambda", "from", "with",
}  # fmt: skip
_PERL_UNARY = ("defined", "exists", "keys", "length", "scalar")
_CONDITIONS = ("if", "unless", "filter", "select", "reject", "grep")


def follow(run: "ProgramRun", language: str, code: str, options: "Options") -> None:
    program = Program(Effects(run), language)
    operands = [Value(operand) for operand in options.operands]
    if not options.has("code"):
        del operands[:1]
    for name in ("sys.argv", "process.argv", "$argv"):
        program.variables[name] = values.listed([NOTHING, *operands])
    program.variables["ARGV"] = program.variables["$ARGV"] = values.listed(operands)
    results = _evaluate(program, code)
    if options.has("prints") and results:
        program.effects.show(results[-1])
    program.effects.finish()


def _evaluate(program: Program, code: str) -> list[Value]:
    """Return the value of each statement."""
    if program.nested_strings > _MAX_NESTED_STRINGS:
        return []
    try:
        found = tokens.tokenize(code, program.language)
    except tokens.Malformed:
        return []
    program.effects.has_conditions |= any(token.text in _CONDITIONS for token in found)
    program.nested_strings += 1
    results = _Evaluator(program, found).until(len(found), is_block=True).items
    program.nested_strings -= 1
    return results


class _Evaluator(TokenCursor):
    """Reads statements and expressions, and works out their values as it goes."""

    def __init__(self, program: Program, found: list[Token]) -> None:
        super().__init__(found)
        self._program = program
        self._language = program.language
        self._variables = program.variables
        # What the parameter of a callback that comes next would be given.
        self._subject = NOTHING

    def until(self, end: int, *, is_block: bool) -> Value:
        """Read statements, arguments or the items of a list or a map, up to a token."""
        items = []
        named = {}
        while self._at < end:
            start = self._at
            token, following = self._tokens[start : start + 2]
            is_keyword_argument = following.kind == "=" and not is_block
            is_key = following.kind == ":" or (
                following.kind == "=>" and self._language != "javascript"
            )
            if token.kind == NAME and self._statement(token.text):
                continue
            is_named = (is_keyword_argument or is_key) and not self._is_annotated()
            if token.kind in (NAME, STRING) and is_named:
                self._at += 2
                named[token.text or token.pieces[0]] = self._expression()
            elif token.kind in _STARTS_VALUE:
                items.append(self._expression())
            self._at = max(self._at, start + 1)
        return values.listed(items, named)

    def _statement(self, word: str) -> bool:
        """Read a statement that begins with a keyword, if this is one."""
        is_import = word in ("import", "from", "include") and self._peek(1).kind not in ("(", ":")
        if is_import:
            self._at = imports.read(self._program, self._tokens, self._at)
            return True
        if word not in _KEYWORDS:
            return False
        self._at += 1
        if word in ("for", "foreach"):
            self._loop()
        elif word in ("def", "function", "lambda"):
            self._program.bind(self._names(), NOTHING)
        return True

    def _loop(self) -> None:
        if self._language == "perl":
            self._take(NAME, "my")
            name = self._peek().text or "$_"
            if self._peek().kind == NAME:
                self._at += 1
            self._program.bind([name], values.each(self._primary()))
            return
        if self._language == "php":
            return
        if self._language == "javascript":
            self._take("(")
        names = self._names("in", "of")
        if self._take(NAME, "in") or self._take(NAME, "of"):
            self._program.bind(names, values.each(self._expression()))

    def _expression(self) -> Value:
        while self._peek().text in PREFIXES:
            self._at += 1
        token = self._peek()
        following = self._peek(1)
        if following.kind == ":" and self._is_annotated():
            self._at += 2
            return self._assignment(token.text, "=")
        if token.kind == NAME and following.kind in ("=", "+=", "/=", ":="):
            return self._assignment(token.text, following.kind)
        if self._language == "javascript" and self._callback_or_pattern(token):
            return NOTHING
        value = self._operations()
        if self._language == "python" and self._take(NAME, "if"):
            self._operations()
            if self._take(NAME, "else"):
                return values.derived(value, self._expression())
        if self._take(NAME, "as"):
            name = self._peek().text
            if name:
                self._at += 1
            self._variables[name] = value
            if self._language == "php":  # As in `foreach ($files as $file)`.
                self._variables[name] = values.each(value)
        return value

    def _assignment(self, name: str, operator: str) -> Value:
        is_one_of_several = (
            self._tokens[self._at - 1].kind == "," and self._language != "javascript"
        )
        self._at += 2
        value = self._expression()
        if operator in ("+=", "/="):
            value = operators.combine(
                self._program.symbol(name), operator[0], value, self._language
            )
        self._variables[name] = NOTHING if is_one_of_several else value
        return value

    def _callback_or_pattern(self, token: Token) -> bool:
        """Read JavaScript's `(a, b) =>` or `{a, b} = value`, if that is what stands here."""
        last = token.end or self._at
        after = self._tokens[last + 1].kind
        if after == "=>":
            inside = self._tokens[self._at : last + 1]
            self._program.bind([each.text for each in inside if each.kind == NAME], self._subject)
            self._at = last + 2
            self._expression()
        elif after == "=" and token.kind == "{":
            inside = self._tokens[self._at + 1 : last]
            self._at = last + 2
            holder = self._expression()
            for name, alias in imports.aliases(inside):
                self._variables[alias] = self._program.member(holder, name)
        else:
            return False
        return True

    def _operations(self) -> Value:
        value = self._operand()
        is_test = False
        while True:
            operator = self._peek().text or self._peek().kind
            if operator not in operators.ALL:
                return NOTHING if is_test else value
            self._at += 1
            if operator == "?":
                chosen = self._operations()
                if not self._take(":"):
                    return NOTHING
                return values.derived(chosen, self._operations())
            if operator in operators.LOGICAL:
                is_test = False
            is_test |= operator in operators.TESTS
            if is_test:
                value = NOTHING
            value = operators.combine(value, operator, self._operand(), self._language)

    def _operand(self) -> Value:
        is_hidden = False
        while self._is_unary(self._peek()):
            is_hidden |= self._peek().text != "await"
            self._at += 1
        value = self._suffixes(self._primary())
        return NOTHING if is_hidden else value

    def _is_unary(self, token: Token) -> bool:
        if self._language == "perl" and token.text in _PERL_UNARY:
            return True
        return token.kind in ("!", "-", "\\") or token.text in ("not", "typeof", "await")

    def _primary(self) -> Value:
        token = self._peek()
        if token.kind not in _STARTS_VALUE or token.text in _KEYWORDS:
            return NOTHING
        if token.kind in tokens.CLOSERS:
            inside = self._bracketed(is_block=self._language != "python")
            is_grouping = token.kind == "(" and self._tokens[token.end - 1].kind != ","
            if is_grouping and len(inside.items) == 1:
                return inside.items[0]
            return inside
        self._at += 1
        if token.kind == NAME:
            return self._program.symbol(token.text)
        if token.kind == "<":
            return self._line_of_handle()
        if token.kind not in (STRING, COMMAND, WORDS):
            return Value(token.text or UNKNOWN, SYMBOL)
        value = self._string(token)
        while self._language == "python" and self._peek().kind == STRING:
            value = values.joined([value, self._string(self._peek())])
            self._at += 1
        if token.kind == WORDS:
            return values.listed([Value(word) for word in value.string.split()])
        if token.kind == COMMAND:
            return self._program.call(library.run_line, values.listed([value]))
        return value

    def _line_of_handle(self) -> Value:
        """Read Perl's `<HANDLE>`, which also fills `$_`."""
        if self._peek().kind != NAME or self._peek(1).kind != ">":
            return NOTHING
        self._variables["$_"] = values.derived(self._program.symbol(self._peek().text))
        self._at += 2
        return self._variables["$_"]

    def _string(self, token: Token) -> Value:
        if len(token.pieces) == 1:
            return Value(token.pieces[0])
        parts = [Value(piece) for piece in token.pieces]
        for at in range(1, len(parts), 2):
            results = _evaluate(self._program, token.pieces[at])
            parts[at] = results[0] if results else NOTHING
        return values.joined(parts)

    def _bracketed(self, *, is_block: bool) -> Value:
        opener = self._peek()
        self._at += 1
        if opener.loop:  # A comprehension names its variable after it uses it.
            start = self._at
            self._at = opener.loop
            self.until(opener.end, is_block=False)
            self._at = start
        inside = self.until(opener.loop or opener.end, is_block=is_block)
        self._at = opener.end + 1
        if not opener.loop:
            return inside
        if inside.item(0).kind == EITHER:
            return values.listed(inside.item(0).items)
        return values.derived(inside)

    def _suffixes(self, value: Value) -> Value:
        """Read the members, calls and subscripts that follow a value."""
        while True:
            kind = self._peek().kind
            function = self._program.function(value)
            if kind == "." and self._peek(1).kind == NAME:
                self._at += 2
                value = self._after_dot(value, self._peek(-1).text, function)
            elif self._language == "perl" and value.kind == SYMBOL and value.text == "open":
                value = self._open_in_perl()
            elif kind == STRING and function and self._language == "javascript":
                value = self._program.call(function, values.listed([self._primary()]))
            elif kind == "(" and value.kind == SYMBOL:
                value = self._program.call(function, self._arguments(value))
            elif function and self._language in ("ruby", "perl", "php"):
                value = self._program.call(function, self._bare_arguments(value))
            elif kind == "[" or (
                kind == "{" and value.kind == ENVIRONMENT and self._language == "perl"
            ):
                value = self._subscript(value)
            elif (
                self._language == "ruby"
                and self._peek(1).kind == "|"
                and (kind == "{" or self._peek().text == "do")
            ):
                self._block_parameters(value)
                return NOTHING
            else:
                return value

    def _after_dot(self, value: Value, name: str, function: "library.Function | None") -> Value:
        if function and self._language == "ruby" and value.text != "Pathname":
            value = self._program.call(function, values.listed([]))
        if value.kind == SYMBOL and name == "then" and self._peek().kind == "(":
            self._subject = value  # `import("fs").then(fs => …)`
            return values.derived(self._arguments(NOTHING))
        if value.kind == SYMBOL or self._peek().kind != "(":
            if value.kind == LIST and name in ("each", "map"):
                return value
            return self._program.member(value, name)
        self._subject = values.each(value)
        arguments = self._arguments(NOTHING)
        callback = self._program.function(arguments.item(0))
        if callback and name in ("then", "forEach"):
            self._program.call(callback, values.listed([values.each(value)]))
        return self._program.method(value, name, arguments)

    def _arguments(self, callee: Value) -> Value:
        if callee.text == "fs.readFile" and self._peek(1).kind == STRING:
            self._subject = self._program.effects.content(self._string(self._peek(1)))
        arguments = self._bracketed(is_block=self._language != "python")
        self._subject = NOTHING
        return arguments

    def _bare_arguments(self, callee: Value) -> Value:
        """Read arguments that have no parentheses round them."""
        items = []
        while self._peek().kind in _STARTS_VALUE and self._peek().text not in _KEYWORDS:
            if self._peek().kind == "{":
                break
            items.append(self._expression())
            if not self._take(","):
                break
        if self._language != "perl":
            return values.listed(items)
        if len(items) == 1 and self._peek().kind in (NAME, STRING) and items[0].text == "STDOUT":
            return self._bare_arguments(callee)
        return values.listed(items or [self._program.symbol("$_")])

    def _open_in_perl(self) -> Value:
        self._take("(")
        self._take(NAME, "my")
        handle = self._peek().text
        if handle:
            self._at += 1
        if self._take(","):
            arguments = self._bare_arguments(NOTHING).items
            self._variables[handle] = library.open_in_perl(self._program.effects, arguments)
        return NOTHING

    def _subscript(self, value: Value) -> Value:
        is_single = self._peek().end == self._at + 2
        key = self._bracketed(is_block=False).item(0)
        if value.kind == SYMBOL and value.text == "Dir":
            return self._program.call(self._program.functions.get("Dir.glob"), values.listed([key]))
        if value.kind == ENVIRONMENT:
            if self._language in ("perl", "php") and key.text.isidentifier():  # A bare word.
                return self._program.effects.variable(key.text)
            return self._program.effects.variable(key.string)
        if value.kind == LIST and is_single and key.kind == SYMBOL and key.text.isdecimal():
            return value.item(int(key.text[:6]))
        if value.kind == LIST:
            return value.named.get(key.string, NOTHING)
        # A field of a parsed file shows its content; a slice or a column may be a harmless part.
        if UNKNOWN in key.string:
            return NOTHING
        return values.derived(value)

    def _block_parameters(self, value: Value) -> None:
        """Read the start of Ruby's `{ |line|` or `do |line|`. Its body is read as statements."""
        self._at += 2
        self._program.bind(self._names(), values.each(value))
        self._take("|")
