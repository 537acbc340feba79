"""The tests in a file of a language with braces, read with the scan's patterns."""

import re

from ratchet.board.flags.cases.model import Case
from ratchet.scan.languages import Language
from ratchet.scan.source import Source, blank

_TOKEN = re.compile(r"\w+|[^\w\s;,()\\]")
_QUOTES = str.maketrans("'`", '""')
_DECLARATIONS = ("var", "let", "const")
_TABLE = (
    r"^[ \t]*(?:export )?(?:const|let|var|static|val) (\w+)[^=\n]*= *&?(?:\[\][\w.]+ ?)?(?=[\[{])"
)
_FUNCTION = re.compile(r"=>|\b(?:function|func|fn)\b|\|\s*$|^\s*(?:async |get )?\w+ ?\(.*\)\s*$")
_GUARD = re.compile(r"\s*(?:if|else|try|catch|while)\b")
_LEAVES = r"\breturn\b(?=[ \t]*(?:[;}\n]|undefined|Ok\(\(\)\)|done\(\)))"
_ENDS_RUN = r"\b(?:process\.exit|os\.Exit|System\.exit)\("
_BUILD_TAG = re.compile(r"(?m)^//\s*(?:go:|\+)build\b.*")
_ONLY = r"\b(?:it|test|describe|suite|context)\.only\b|(?<![\w.])f(?:it|describe)\("
_ATTRIBUTES = re.compile(r"(?:^[ \t]*(?:@|#?\[).*\n)*[ \t]*\Z", re.MULTILINE)
_CHAIN = re.compile(r"\s*\.\s*\w+|[\w.!:]+|\s*\(")


def count_focused(source: str, language: Language) -> int:
    """Return the number of `.only` marks, each of which turns all other tests off."""
    return len(Source(source, language).find(_ONLY))


def read(path: str, text: str, language: Language) -> list[Case]:
    # In tape, a subtest's `t` is by custom named `st`, then `sst`.
    language = language._replace(
        case=language.case.replace(r"(?:t\.", r"(?:s*t\."),
        assertion=language.assertion.replace(r"\bt\.", r"\bs*t\."),
    )
    return _CaseReader(path, Source(text, language)).cases()


class _CaseReader:
    def __init__(self, path: str, source: Source) -> None:
        self._path = path
        self._source = source
        self._code = source.code
        pieces = []
        at = 0
        for start, comment in source.comments:
            pieces += [source.text[at:start], blank(comment)]
            at = start + len(comment)
        self._text = "".join([*pieces, source.text[at:]])
        self._closing: dict[int, int] = {}
        self._blocks: list[tuple[int, int]] = []
        opened = []
        for bracket in re.finditer(r"[()\[\]{}]", self._code):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                self._closing[opened.pop()] = bracket.end()
        self._blocks = sorted(pair for pair in self._closing.items() if self._code[pair[0]] == "{")

    def cases(self) -> list[Case]:
        """Return the file's tests, and the assertions and tables that lie outside any test."""
        language = self._source.language
        spans = [self._span(head) for head in self._source.find(language.case)]
        tests = {span: Case(self._path, name) for name, span in spans}
        found = list(tests.values())
        for span, case in tests.items():
            case.steps = self._own_tokens(span, list(tests))
            # `function () {` may become `() => {`.
            case.steps = [step for step in case.steps if step != "function"]
        for match in self._source.find(language.assertion):
            written = self._text[match.start() : self._statement_end(match.start())]
            around = _innermost(match.start(), list(tests))
            if around is None:
                case = Case(self._path, "")
                found.append(case)
            else:
                case = tests[around]
            case.add_assertion(self._guards(match.start()) + " ".join(_tokens(written)), written)
        self._add_excuses(tests)
        for match in self._source.find(_TABLE):
            if _innermost(match.start(), list(tests)) is None:
                rows = self._text[match.end() : self._end_of(match.end())]
                found.append(Case(self._path, match[1], is_support=True, steps=_tokens(rows)))
        return found

    def _span(self, head: re.Match[str]) -> tuple[str, tuple[int, int, int]]:
        """Return a test's name, and where it starts, where its name has ended, and its end."""
        if head[0].endswith('"'):  # `it("adds", () => {…})`
            quote = self._text[head.end() - 1]
            name = re.compile(rf"(?:\\.|[^\\{quote}])*").match(self._text, head.end())
            assert name
            end = self._end_of(head.start() + head[0].index("("))
            return name[0], (head.start(), name.end() + 1, end)
        if head[0].endswith(".each"):  # `it.each(table)("adds", …)`
            call = re.compile(r'\(\s*"').search(self._code, self._end_of(head.end()))
            end = head.end()
            if call:
                end = self._end_of(call.start())
            return "each", (head.start(), head.end(), end)
        body = re.compile(r"(\w+)\s*\([^(){}]*\)[^(){}\[\]@]*\{").search(self._code, head.start())
        if body is None:
            return head[0], (head.start(), head.end(), head.end())
        above = _ATTRIBUTES.search(self._code, max(0, head.start() - 500), head.start())
        start = above.start() if above else head.start()
        # The name is blanked, so that the attributes before it still count.
        self._text = self._text[: body.start()] + blank(body[1]) + self._text[body.end(1) :]
        return body[1], (start, start, self._end_of(body.end() - 1))

    def _end_of(self, opening: int) -> int:
        return self._closing.get(opening, opening + 1)

    def _own_tokens(
        self, span: tuple[int, int, int], spans: list[tuple[int, int, int]]
    ) -> list[str]:
        """Return a test's tokens, less those of the tests inside it and of its skips."""
        _, at, end = span
        pieces = []
        for inner_start, _, inner_end in spans:
            if at < inner_start < end:
                pieces.append(self._text[at:inner_start])
                at = inner_end
        own = " ".join([*pieces, self._text[at:end]])
        own = re.sub(r"\.plan\(\d+\)", "", own)  # The count grows with each new assertion.
        return _tokens(re.sub(rf"(?m)^.*(?:{self._source.language.skip}).*", "", own))

    def _statement_end(self, at: int) -> int:
        """Return the end of a chain of calls, such as `expect(a).not.toBe(b)`."""
        if self._code.startswith(("assert ", "#["), at):
            return self._code.index("\n", at)
        while True:
            link = _CHAIN.match(self._code, at)
            if link is None or ("\n" in link[0] and link[0].endswith("(")):
                return at
            at = link.end()
            if link[0].endswith("("):
                at = self._end_of(at - 1)

    def _heads(self, at: int, since: int = 0) -> list[str]:
        """Return the heads of the blocks around an offset."""
        heads = []
        for start, end in self._blocks:
            if start > at:
                break
            if since <= start and at < end:
                line = self._code.rfind("\n", 0, start) + 1
                heads.append(self._text[line:start].strip().removeprefix("}"))
        return heads

    def _guards(self, at: int) -> str:
        """Return the conditions and handlers around an offset, as a prefix for an assertion."""
        line = self._text[self._code.rfind("\n", 0, at) + 1 : at]
        heads = [*self._heads(at), line.partition("{")[0]]
        guards = dict.fromkeys(" ".join(_tokens(head)) for head in heads if _GUARD.match(head))
        return "".join(f"{guard}: " for guard in guards)

    def _add_excuses(self, tests: dict[tuple[int, int, int], Case]) -> None:
        """Note each skip, exit and early return on the tests that it keeps from running."""
        for case in tests.values():
            case.excuses.update(_BUILD_TAG.findall(self._source.text))
        for match in self._source.find(f"{self._source.language.skip}|{_ENDS_RUN}"):
            around = _innermost(match.start(), list(tests))
            start = match.start()
            end = len(self._code)
            if around:
                start, _, end = around
            elif re.match(r"x?(?:describe|suite|it|test)", match[0]):
                end = self._end_of(self._code.find("(", match.start()))
            else:
                start = 0
            for span, case in tests.items():
                if start <= span[0] < end:
                    case.excuses["skip"] += 1
        for match in self._source.find(_LEAVES):
            around = _innermost(match.start(), list(tests))
            if around is None:
                continue
            inner = self._heads(match.start(), around[0])[1:]
            if not any(_FUNCTION.search(head) and not _GUARD.match(head) for head in inner):
                tests[around].excuses["return"] += 1


def _innermost(at: int, spans: list[tuple[int, int, int]]) -> tuple[int, int, int] | None:
    return max((span for span in spans if span[0] <= at < span[2]), default=None)


def _tokens(text: str) -> list[str]:
    """Return a text's tokens, without those that a formatter may change."""
    tokens = _TOKEN.findall(text.translate(_QUOTES))
    return [token for token in tokens if token not in _DECLARATIONS and token != '"']
