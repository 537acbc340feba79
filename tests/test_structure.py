"""What keeps the source easy to find one's way in."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp

from tests.support.run import ROOT


def test_no_two_classes_have_one_name():
    homes = defaultdict(list)
    for path in (ROOT / "ratchet").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_only_the_shell_interpreter_imports_in_a_circle():
    """Late imports count. The shell is exempt, since a command can hold any other command."""
    graph = grimp.build_graph("ratchet", exclude_type_checking_imports=True, cache_dir=None)
    imports = {
        module: graph.find_modules_directly_imported_by(module)
        for module in graph.modules
        if not module.startswith("ratchet.shell")
    }
    assert set(imports) <= set(TopologicalSorter(imports).static_order())  # A circle raises.
