"""One pass over a file, into everything that the checks ask of it."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import lru_cache

from ratchet.scan import cases, comments, functions, languages, secrets, selection, unsafe
from ratchet.scan.functions import Function
from ratchet.scan.source import Source, blank

Note = tuple[int, str]
"""A line, and what is there."""

MAX_WIDTH = 120
_SHORTEST_DUPLICATE = 25
_MOST_STAR_EXPORTS = 5
_STRING = re.compile(r'"[/ ]*"')
_NOTHING = re.compile(languages.NOTHING)
_VALUE = re.compile(r'(?!(?:Unit|continue|break|return)\b)(?:\w+|" *")')
# A signature, a decorator or a field is repeated because the language or an interface says so.
_DECLARATION = re.compile(
    r"[@)]|#?\[|(?:async |pub )?(?:def|fn|func|function|impl|class)\b|.*[,(]$"
)
_PRINTS_AN_ERROR = re.compile(r"[^)\n]*\b(?:err|error|exc)\b")


@dataclass
class Facts:
    """What the checks need to know of one file.

    A list of numbers holds line numbers. For a test file, only `tests` and `secrets` are filled.
    """

    path: str
    language: languages.Language
    lines: int
    secrets: list[Note]
    tests: cases.TestFacts = field(default_factory=cases.TestFacts)
    code_lines: int = 0
    is_script: bool = False
    is_typed: bool = False
    functions: list[Function] = field(default_factory=list)
    long_lines: list[int] = field(default_factory=list)
    statements: list[Note] = field(default_factory=list)
    commented_out: list[int] = field(default_factory=list)
    markers: list[Note] = field(default_factory=list)
    unsafe_calls: list[Note] = field(default_factory=list)
    routes: list[int] = field(default_factory=list)
    validates: bool = False
    protections: list[str] = field(default_factory=list)
    handlers: int = 0
    empty_handlers: list[int] = field(default_factory=list)
    logs_failures: bool = False
    has_logging_library: bool = False
    prints: bool = False
    error_prints: list[int] = field(default_factory=list)
    debug_prints: list[int] = field(default_factory=list)
    awaits: bool = False
    queries_in_loops: list[int] = field(default_factory=list)
    bad_imports: list[Note] = field(default_factory=list)
    anys: list[int] = field(default_factory=list)


# A loop scans again after every attempt, which changes only a few files.
@lru_cache(maxsize=8192)
def read(path: str, text: str) -> Facts:
    """Return the facts about one source file, which must be in a language that the scan knows."""
    language = languages.for_path(path)
    assert language
    source = Source(text, language)
    is_test = selection.is_test(path)
    # Tests make passwords up, and a translation of the word "password" is not a secret.
    found = secrets.find(source, has_credentials=not (is_test or selection.is_translation(path)))
    facts = Facts(path, language, source.text.count("\n"), found)
    if is_test:
        facts.tests = cases.count(source)
        return facts
    for start, _, end in list(source.blocks(language.inline_tests)):
        inline = cases.count(Source(source.text[start:end], language))
        facts.tests = cases.TestFacts(*map(sum, zip(facts.tests, inline, strict=True)))
        _erase(source, start, end + 1)
    facts.is_script = bool(
        selection.is_script(path) or text.startswith("#!/") or source.find(language.program)
    )
    facts.commented_out, facts.markers = comments.dead_code(source)
    facts.unsafe_calls = unsafe.find(source)
    facts.bad_imports = _bad_imports(path, source)
    facts.code_lines = len(source.find(r'^[ \t"]*[^\s"]'))
    for statement in source.find(language.import_line):
        written = source.text[statement.start() : statement.end()]
        facts.has_logging_library |= bool(re.search(languages.LOGGING_LIBRARY, written))
        _erase(source, *statement.span())
    _read_errors(facts, source)
    facts.functions = functions.find(source, facts.empty_handlers)
    _read_types(facts, source)
    _read_lines(facts, source)
    _read_requests(facts, source)
    return facts


def _erase(source: Source, start: int, end: int) -> None:
    source.code = source.code[:start] + blank(source.code[start:end]) + source.code[end:]


def _read_types(facts: Facts, source: Source) -> None:
    language = source.language
    if language.annotation:
        facts.is_typed = 2 * len(source.find(language.annotation)) >= max(1, len(facts.functions))
    else:
        facts.is_typed = language.static or bool(language.any_type)
    facts.anys = source.lines(language.any_type)


def _read_lines(facts: Facts, source: Source) -> None:
    pairs = zip(source.code.split("\n"), source.text.split("\n"), strict=True)
    for line, (code, written) in enumerate(pairs, 1):
        bare = _STRING.sub('""', code.rstrip())
        statement = bare.lstrip()
        # What precedes the end of a long string or comment is blanks, and not indentation.
        indent = len(written) - len(written.lstrip())
        if statement and indent + len(statement) > MAX_WIDTH:
            facts.long_lines.append(line)
        if len(statement) >= _SHORTEST_DUPLICATE and not _DECLARATION.match(statement):
            facts.statements.append((line, written[: len(code.rstrip())].lstrip()))


def _read_errors(facts: Facts, source: Source) -> None:
    language = source.language
    handlers = list(source.blocks(language.catch))
    empty = [head for head, start, end in handlers if _does_nothing(source, start, end)]
    dropped = source.lines(language.drops_error)
    facts.handlers = len(handlers) + len(dropped)
    facts.empty_handlers = sorted([*map(source.line, empty), *dropped])
    _read_logging(facts, source, handlers)
    facts.error_prints = source.lines(language.error_print)
    for match in source.find(language.debug_print):
        in_handler = any(start <= match.start() < end for _, start, end in handlers)
        is_error = in_handler or _PRINTS_AN_ERROR.match(source.code, match.end())
        if is_error:
            facts.error_prints.append(source.line(match.start()))
        else:
            facts.debug_prints.append(source.line(match.start()))
    facts.prints = bool(facts.error_prints or facts.debug_prints)


def _does_nothing(source: Source, start: int, end: int) -> bool:
    body = source.code[start:end]
    if source.language.name == "Go" and body.strip() == "return":
        return False  # It returns the error, as a named result.
    if source.language.name in ("Rust", "Kotlin") and _VALUE.fullmatch(body.strip()):
        return False  # The block's value is a fallback.
    return bool(_NOTHING.fullmatch(body))


def _read_logging(facts: Facts, source: Source, handlers: list[tuple[int, int, int]]) -> None:
    calls = source.find(languages.LOGGER)
    if not calls or source.find(languages.EMPTY_LOG_METHOD):
        return
    facts.has_logging_library |= bool(source.find(languages.PROVIDED_LOGGER))
    facts.logs_failures = any(
        re.search(languages.LOGGED_FAILURE, call[0])
        or any(start <= call.start() < end for _, start, end in handlers)
        for call in calls
    )


def _read_requests(facts: Facts, source: Source) -> None:
    facts.routes = source.lines(source.language.route)
    facts.validates = bool(facts.routes and source.find(languages.VALIDATION))
    lowered = source.code.lower()
    facts.protections = [
        name
        for name, (hints, call) in languages.PROTECTIONS.items()
        if any(re.search(call, line) for line in _lines_with(hints, lowered))
    ]
    facts.awaits = "await " in source.code
    if facts.awaits:
        loops = list(source.blocks(source.language.loop))
        facts.queries_in_loops = [
            source.line(match.start())
            for match in source.find(languages.AWAITED_QUERY)
            if any(start <= match.start() < end for _, start, end in loops)
        ]


def _lines_with(hints: str, code: str) -> list[str]:
    present = [hint for hint in hints.split() if hint in code]
    return [line for hint in present for line in code.split("\n") if hint in line]


def _bad_imports(path: str, source: Source) -> list[Note]:
    found = [(line, "wildcard import") for line in source.lines(source.language.wildcard_import)]
    for statement in source.find(source.language.import_line):
        if _imports_itself(path, source.text[statement.start() : statement.end()]):
            found.append((source.line(statement.start()), "the file imports itself"))
    stars = source.lines(r"^export \*")
    if len(stars) > _MOST_STAR_EXPORTS:
        found.append((stars[0], f"{len(stars)} `export *` in one file"))
    return found


def _imports_itself(path: str, statement: str) -> bool:
    module = posixpath.splitext(path)[0]
    relative = re.search(r"""["'](\.\.?/[^"']*?)(?:\.[cm]?[jt]sx?)?["']""", statement)
    if relative:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative[1])) == module
    own = (module.removeprefix("src/").replace("/", "."), f".{posixpath.basename(module)}")
    return path.endswith(".py") and statement.split()[1] in own
