"""From facts to points and findings. A check returns None if it has nothing to apply to."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ratchet.files.text import count
from ratchet.scan import languages, scale, selection
from ratchet.scan.facts import MAX_WIDTH, Facts
from ratchet.scan.report import Category, Report, ScanCheck, ScanFinding
from ratchet.scan.strictness import Checkers

Spot = tuple[str, int, str]


class _CheckScore(NamedTuple):
    points: int
    detail: str
    spots: list[Spot]


class _Code:
    def __init__(self, files: list[Facts], checkers: Checkers) -> None:
        self.files = files
        self.checkers = checkers
        self.stubs = {file.path[:-1]: file for file in files if file.path.endswith(".pyi")}
        """By the path of the module that each declares the types of. A stub never runs."""
        self.sources = [f for f in files if f.code_lines and not f.path.endswith(".pyi")]
        """Everything but tests, stubs and empty files."""
        product = [file for file in self.sources if selection.is_product(file.path)]
        self.product = product or self.sources
        """The sources without examples, docs and tools' settings."""
        self.tests = [file for file in files if file.tests.assertions]
        self.routes = [file for file in self.product if file.routes]

    def main_file(self) -> Facts:
        """Return the largest file in the commonest language. Project-wide findings point at it."""
        lines: Counter[str] = Counter()
        for file in self.product:
            lines[file.language.name] += file.code_lines
        return max(self.product, key=lambda file: (lines[file.language.name], file.code_lines))

    def overall(self, message: str) -> list[Spot]:
        return [(self.main_file().path, 1, message)]


def score(files: list[Facts], checkers: Checkers) -> Report:
    """Run every check on the files' facts, and return the points and the findings.

    A check that has nothing to apply to gives its full points.
    """
    code = _Code(files, checkers)
    categories = []
    findings = []
    for category, maxima in scale.CATEGORIES.items():
        checks = []
        for name, most in maxima.items():
            result = None
            if code.sources or name == "secrets":
                result = _CHECKS[name](code)
            points, detail, spots = result or (most, "n/a", [])
            spots = list(dict.fromkeys(spots))
            checks.append(ScanCheck(name, points, most, result is not None, detail))
            findings += [
                ScanFinding(name, *at, round((most - points) / len(spots), 3)) for at in spots
            ]
        earned = sum(check.points for check in checks)
        categories.append(Category(category, earned, sum(maxima.values()), checks))
    findings.sort(key=lambda finding: -finding.points)
    return Report(categories, findings, len(files), sum(file.lines for file in files))


def _spots(files: list[Facts], lines: Callable[[Facts], list[int]], message: str) -> list[Spot]:
    return [(file.path, line, message) for file in files for line in lines(file)]


def _counted(steps: scale.Steps, spots: list[Spot], noun: str) -> _CheckScore:
    return _CheckScore(scale.at_most(steps, len(spots)), count(len(spots), noun), spots)


def _function_length(code: _Code) -> _CheckScore | None:
    functions = [(file.path, function) for file in code.sources for function in file.functions]
    if not functions:
        return None
    mean = sum(function.length for _, function in functions) / len(functions)
    points = scale.at_most(scale.MEAN_FUNCTION_LINES, mean)
    functions.sort(key=lambda pair: -pair[1].length)
    spots = [
        (path, function.line, f"{function.name} has {function.length} lines of code")
        for path, function in functions
        if function.length > scale.LONG_FUNCTION
    ]
    return _CheckScore(points, f"{mean:.0f} lines on average", spots)


def _line_length(code: _Code) -> _CheckScore:
    spots = _spots(code.sources, lambda file: file.long_lines, f"over {MAX_WIDTH} characters")
    return _counted(scale.LONG_LINES, spots, "long line")


def _dead_code(code: _Code) -> _CheckScore:
    lines = _spots(code.files, lambda file: file.commented_out, "commented-out code")
    notes = [(file.path, at, f"{word} comment") for file in code.files for at, word in file.markers]
    detail = f"{count(len(lines), 'commented-out line')}, {count(len(notes), 'TODO')}"
    return _CheckScore(scale.dead_code(len(lines), len(notes)), detail, lines + notes)


def _duplication(code: _Code) -> _CheckScore:
    places = defaultdict(list)
    for file in code.product:
        for line, statement in file.statements:
            places[statement].append((file.path, line))
    spots = [
        (*seen[0], f"this line appears {len(seen)} times, next at {seen[1][0]}:{seen[1][1]}")
        for seen in sorted(places.values(), key=len, reverse=True)
        if len(seen) >= scale.REPEATS
    ]
    return _counted(scale.DUPLICATES, spots, "repeated line")


def _coverage_ratio(code: _Code) -> _CheckScore:
    points = scale.at_least(scale.TESTS_PER_100_FILES, 100 * len(code.tests) / len(code.product))
    tested = {_subject(file.path) for file in code.tests}
    spots = [
        (file.path, 1, "no test file is named after this one")
        for file in sorted(code.product, key=lambda file: -file.code_lines)
        if points < max(scale.TESTS_PER_100_FILES.values()) and _subject(file.path) not in tested
    ]
    detail = f"{count(len(code.tests), 'test file')} for {count(len(code.product), 'source file')}"
    return _CheckScore(points, detail, spots)


def _subject(path: str) -> str:
    stem = posixpath.basename(path).partition(".")[0]
    return re.sub(r"^test_|[_-](?:test|spec)$|Tests?$", "", stem).lower()


def _edge_case_depth(code: _Code) -> _CheckScore:
    edges = sum(file.tests.edge_cases for file in code.tests)
    detail = f"{count(edges, 'test')} of errors or of empty, invalid or boundary input"
    spots = []
    if edges < max(scale.EDGE_CASES):
        spots = _about_tests(code, f"the project has {detail}")
    return _CheckScore(scale.at_least(scale.EDGE_CASES, edges), count(edges, "edge case"), spots)


def _test_quality(code: _Code) -> _CheckScore:
    cases = sum(file.tests.asserting_cases for file in code.tests)
    each = 0.0
    detail = "no test cases"
    if cases:
        each = sum(file.tests.assertions for file in code.tests) / cases
        detail = f"{count(cases, 'case')}, {each:.1f} assertions each"
    points = scale.test_quality(cases, each)
    if points == max(scale.TEST_QUALITY.values()):
        return _CheckScore(points, detail, [])
    return _CheckScore(points, detail, _about_tests(code, f"the project has {detail}"))


def _about_tests(code: _Code, message: str) -> list[Spot]:
    if code.tests:
        return [(code.tests[0].path, 1, message)]
    return code.overall(message)


def _secrets(code: _Code) -> _CheckScore | None:
    if not code.files:
        return None
    spots = [(file.path, *note) for file in code.files for note in file.secrets]
    return _counted(scale.SECRETS, spots, "secret")


def _unsafe_calls(code: _Code) -> _CheckScore:
    spots = [(file.path, *note) for file in code.sources for note in file.unsafe_calls]
    return _counted(scale.UNSAFE_CALLS, spots, "unsafe call")


def _input_validation(code: _Code) -> _CheckScore | None:
    if not code.routes:
        return None
    bare = [file for file in code.routes if not file.validates]
    spots = _spots(bare, lambda file: file.routes[:1], "routes in this file validate no input")
    good = len(code.routes) - len(bare)
    total = len(code.routes)
    return _CheckScore(
        scale.share(4, good / total), f"{good} of {count(total, 'route file')}", spots
    )


def _auth_and_rate_limiting(code: _Code) -> _CheckScore | None:
    if not code.routes:
        return None
    found = {name for file in code.product for name in file.protections}
    missing = [name for name in languages.PROTECTIONS if name not in found]
    first = code.routes[0]
    spots = [(first.path, first.routes[0], f"routes, but no call to {name}") for name in missing]
    detail = f"no {', no '.join(missing)}" if missing else "all three found"
    return _CheckScore(len(found), detail, spots)


def _try_catch_coverage(code: _Code) -> _CheckScore | None:
    risky = [(file.path, each) for file in code.product for each in file.functions if each.does_io]
    if not risky:
        return None
    bare = [(path, function) for path, function in risky if not function.has_handler]
    handled = len(risky) - len(bare)
    points = scale.share(4, handled / len(risky) / scale.HANDLED_SHARE)
    spots = [
        (path, function.line, f"{function.name} is async or does I/O, and handles no error")
        for path, function in bare
        if points < 4
    ]
    return _CheckScore(points, f"{handled} of {count(len(risky), 'async or I/O function')}", spots)


def _empty_catches(code: _Code) -> _CheckScore | None:
    if not any(file.handlers for file in code.sources):
        return None
    spots = _spots(code.sources, lambda file: file.empty_handlers, "the error is silently dropped")
    return _counted(scale.EMPTY_CATCHES, spots, "dropped error")


def _structured_logging(code: _Code) -> _CheckScore:
    inner = [file for file in code.product if not file.is_script]
    spots = _spots(inner, lambda file: file.error_prints, "an error is printed, not logged")
    has_library = any(file.has_logging_library for file in code.product)
    if has_library and any(file.logs_failures for file in code.product):
        points = scale.at_most(scale.ERRORS_PRINTED_BESIDE_A_LOGGER, len(spots))
        return _CheckScore(points, f"a logger, {count(len(spots), 'printed error')}", spots)
    prints = any(file.prints for file in code.product)
    detail = "prints, but no logger" if prints else "no logger"
    overall = code.overall("no failure is logged through a logging library")
    return _CheckScore(int(prints), detail, spots or overall)


def _async_patterns(code: _Code) -> _CheckScore | None:
    if not any(file.awaits for file in code.sources):
        return None
    message = "a query or request is awaited inside a loop"
    spots = _spots(code.sources, lambda file: file.queries_in_loops, message)
    return _counted(scale.QUERIES_IN_LOOPS, spots, "looped request")


def _console_cleanup(code: _Code) -> _CheckScore:
    inner = [file for file in code.sources if not file.is_script]
    spots = _spots(inner, lambda file: file.debug_prints, "debug print")
    return _counted(scale.DEBUG_PRINTS, spots, "debug print")


def _import_hygiene(code: _Code) -> _CheckScore:
    spots = [(file.path, *note) for file in code.sources for note in file.bad_imports]
    return _counted(scale.BAD_IMPORTS, spots, "bad import")


def _strict_config(code: _Code) -> _CheckScore:
    main = code.main_file()
    level, path = code.checkers.level(main.language)
    if level == "strict":
        detail = f"{main.language.name} is statically typed"
        if path:
            detail = f"strict in {path}"
        return _CheckScore(scale.STRICTNESS[level], detail, [])
    detail = {
        "lax": "the type checker is not strict",
        "unused": "no script, task, hook or CI job runs the type checker",
        "none": f"no type checker is set up for {main.language.name}",
    }[level]
    return _CheckScore(scale.STRICTNESS[level], detail, [(path or main.path, 1, detail)])


def _any_count(code: _Code) -> _CheckScore:
    with_functions = [file for file in code.product if file.functions] or code.product
    typed = sum(f.code_lines for f in with_functions if f.is_typed or f.path in code.stubs)
    if 2 * typed < sum(file.code_lines for file in with_functions):
        return _CheckScore(0, "untyped code", code.overall("most of the project has no types"))
    stubs = [code.stubs[file.path] for file in code.product if file.path in code.stubs]
    spots = _spots([*code.product, *stubs], lambda file: file.anys, "a type that allows anything")
    rate = 1000 * len(spots) / sum(file.code_lines for file in code.product)
    return _CheckScore(
        scale.below(scale.ANYS_PER_1000_LINES, rate), f"{rate:.1f} per 1000 lines", spots
    )


_CHECKS: dict[str, Callable[[_Code], _CheckScore | None]] = {
    "function length": _function_length,
    "line length": _line_length,
    "dead code": _dead_code,
    "duplication": _duplication,
    "coverage ratio": _coverage_ratio,
    "edge case depth": _edge_case_depth,
    "test quality": _test_quality,
    "secrets": _secrets,
    "unsafe calls": _unsafe_calls,
    "input validation": _input_validation,
    "auth and rate limiting": _auth_and_rate_limiting,
    "try/catch coverage": _try_catch_coverage,
    "empty catches": _empty_catches,
    "structured logging": _structured_logging,
    "async patterns": _async_patterns,
    "console cleanup": _console_cleanup,
    "import hygiene": _import_hygiene,
    "strict config": _strict_config,
    "any count": _any_count,
}
