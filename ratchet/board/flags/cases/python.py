"""The tests in a Python file, read from its syntax tree."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence

from ratchet.board.flags.cases.model import Case

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_SKIP = re.compile(
    r"(?<![\w'\"])(?:(?:pytest|mark|unittest)\.|^)(?:skip|xfail|importorskip|expectedFailure)\w*"
    r"(?:[(),\]]|$)|\b[sS]kipTest\b|\b__test__ = (?:False|0|None)"
    r"|\b(?:sys\.exit|os\._exit|pytest\.exit)\("
)
_ASSERTION = re.compile(r"(?:with |await )?[\w.]*(?:assert|\braises\(|\bwarns\(|\.fail\()")
_SET_UP = re.compile(r"(?i)(?:async)?set_?up")
_ROWS = (ast.List, ast.Tuple, ast.Set)


def read(path: str, source: str) -> list[Case] | None:
    """Return a file's tests and what supports them; None if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
        return list(_in_scope(path, module.body, [], _skip_names(module), is_collected=True))
    except (SyntaxError, ValueError, RecursionError):
        return None


def _skip_names(module: ast.Module) -> set[str]:
    """Return the names that stand for a skip, as in `slow = pytest.mark.skipif(…)`."""
    names: set[str] = set()
    for node in module.body:
        if isinstance(node, ast.Assign) and _SKIP.search(ast.unparse(node.value)):
            names.update(map(ast.unparse, node.targets))
    return names - {"pytestmark"}


def _in_scope(
    path: str, body: Sequence[ast.stmt], outer: list[str], skips: set[str], *, is_collected: bool
) -> Iterator[Case]:
    """Yield the cases of a module or a class. `outer` are the excuses that hold for all of it."""
    excuses = [*outer, *_shared_excuses(body, skips)]
    # A later definition, or a `del`, hides an earlier one from the runner.
    last = {name: node for node in body for name in _bound_names(node)}
    for node in body:
        if isinstance(node, _Function):
            runs = is_collected and node.name.startswith("test") and last[node.name] is node
            case = _function(path, node, skips, is_test=runs)
            if runs:
                case.excuses.update(excuses)
            if runs or case.assertions or _is_fixture(node):
                yield case
        elif isinstance(node, ast.ClassDef):
            marks = [
                mark for mark in map(ast.unparse, node.decorator_list) if _is_skip(mark, skips)
            ]
            runs = bool(node.bases) or node.name.startswith("Test") or "Mixin" in node.name
            runs = runs and last[node.name] is node
            yield from _in_scope(path, node.body, excuses + marks, skips, is_collected=runs)
            yield from _class_tables(path, node)
        elif isinstance(node, ast.If):
            guarded = [*excuses, f"if {ast.unparse(node.test)}"]
            inner = [*node.body, *node.orelse]
            yield from _in_scope(path, inner, guarded, skips, is_collected=is_collected)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for name in set(_bound_names(node)) - skips - {"pytestmark", "__all__"}:
                yield Case(path, name, is_support=True, steps=_rows(node.value))
        elif _ASSERTION.match(ast.unparse(node)):
            case = Case(path, "")
            _add_steps(case, [node], "")
            yield case


def _class_tables(path: str, node: ast.ClassDef) -> Iterator[Case]:
    tables = [mark for mark in node.decorator_list if "parametrize" in ast.unparse(mark)]
    steps = [row for table in tables for row in _rows(table)]
    yield Case(path, node.name, is_support=True, steps=steps)


def _shared_excuses(body: Sequence[ast.stmt], skips: set[str]) -> Iterator[str]:
    """Yield what skips a whole module or class: a mark, a call, or a set-up that skips."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            continue
        if isinstance(node, _Function):
            marks = " ".join(map(ast.unparse, node.decorator_list))
            if _SET_UP.match(node.name) or "autouse=True" in marks:
                yield from _shared_excuses(node.body, skips)
            continue
        written = ast.unparse(node)
        is_alias = skips.intersection(_bound_names(node)) and "importorskip" not in written
        if is_alias or written.startswith("if __name__ =="):
            continue
        if _SKIP.search(written) or _is_skip(written.removeprefix("pytestmark = "), skips):
            yield written


def _bound_names(node: ast.stmt) -> list[str]:
    if isinstance(node, _Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.Delete):
        return [ast.unparse(target) for target in node.targets]
    if isinstance(node, ast.AnnAssign):
        return [ast.unparse(node.target)]
    return []


def _is_skip(written: str, skips: set[str]) -> bool:
    return written in skips or bool(_SKIP.search(written))


def _is_fixture(node: _Function) -> bool:
    marks = map(ast.unparse, node.decorator_list)
    return bool(_SET_UP.match(node.name)) or any("fixture" in mark for mark in marks)


def _function(path: str, node: _Function, skips: set[str], *, is_test: bool) -> Case:
    case = Case(path, node.name, is_support=not is_test)
    for decorator in node.decorator_list:
        written = ast.unparse(decorator)
        if "parametrize" in written or "params=" in written:
            case.steps += _rows(decorator)
        elif _is_skip(written, skips):
            case.excuses[written] += 1
    _add_steps(case, node.body, "")
    return case


def _add_steps(case: Case, body: Sequence[ast.stmt], context: str) -> None:
    """Add a block's statements. `context` is the heads of the blocks that decide if it counts."""
    for node in body:
        if isinstance(node, ast.Pass | ast.Import | ast.ImportFrom):
            continue
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # A docstring.
        if hasattr(node, "body") or isinstance(node, ast.Match):
            _add_block(case, node, context)
            continue
        written = ast.unparse(node)
        leaves = isinstance(node, ast.Return | ast.Continue | ast.Break) and "def " not in context
        is_result = case.is_support and isinstance(node, ast.Return) and node.value
        if _SKIP.search(written) or (leaves and not is_result):
            case.excuses[context + written] += 1
        elif _ASSERTION.match(written):
            if isinstance(node, ast.Assert):
                written = f"assert {ast.unparse(node.test)}"  # Its message decides nothing.
            case.add_assertion(context + written, written)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and node.value:
            case.steps += [*_bound_names(node), *_rows(node.value)]
        else:
            case.steps.append(written)


def _add_block(case: Case, node: ast.stmt, context: str) -> None:
    if isinstance(node, ast.For | ast.AsyncFor):
        case.steps += _rows(node.iter)
        _add_steps(case, [*node.body, *node.orelse], f"{context}for: ")
    elif isinstance(node, ast.If | ast.While):
        _add_steps(case, node.body, f"{context}if {ast.unparse(node.test)}: ")
        _add_steps(case, node.orelse, f"{context}unless {ast.unparse(node.test)}: ")
    elif isinstance(node, ast.Try | ast.TryStar):
        caught = [ast.unparse(handler.type) for handler in node.handlers if handler.type]
        head = ""
        if node.handlers:
            head = f"try {caught}: "
        _add_steps(case, node.body, context + head)
        for handler in node.handlers:
            _add_steps(case, handler.body, f"{context}except: ")
        _add_steps(case, [*node.orelse, *node.finalbody], context)
    elif isinstance(node, ast.With | ast.AsyncWith):
        for written in map(ast.unparse, node.items):
            if _ASSERTION.match(written):
                case.add_assertion(context + written, written)
            else:
                case.steps.append(written)
            if re.search(r"(?i)suppress|raises", written):
                context += "catching: "
        _add_steps(case, node.body, context)
    elif isinstance(node, _Function | ast.ClassDef):
        _add_steps(case, node.body, f"{context}def : ")
    else:
        case.steps.append(ast.unparse(node))


def _rows(node: ast.expr) -> list[str]:
    """Return a value as steps. A table may gain rows, so each row stands for itself."""
    if isinstance(node, _ROWS):
        return [ast.unparse(row) for row in node.elts]
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return [f"{key and ast.unparse(key)}: {ast.unparse(value)}" for key, value in pairs]
    if isinstance(node, ast.Call) and re.search(r"parametrize|fixture", ast.unparse(node.func)):
        values = [*node.args, *(each.value for each in node.keywords if each.arg != "ids")]
        return [row for value in values for row in _rows(value)]
    return [ast.unparse(node)]
