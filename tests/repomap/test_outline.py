from hypothesis import given
from hypothesis import strategies as st

from ratchet.repomap import outline

FOLDERS = st.lists(st.sampled_from(["a", "b", "vendor", ".c", "d" * 90]), max_size=5)
PATHS = st.builds(lambda folders, n: "/".join([*folders, f"f{n}.py"]), FOLDERS, st.integers(0, 99))


def describe(path):
    return f"About {path}." if path.endswith(".py") else ""


@given(st.dictionaries(PATHS, st.integers(0, 9), min_size=1), st.integers(1, 40))
def test_any_tree_fits_any_budget_whatever_the_order(sizes, budget):
    drawn = outline.lines(sizes, describe, budget)
    assert 0 < len(drawn) <= budget
    assert outline.lines(dict(reversed(sizes.items())), describe, budget) == drawn


def test_the_deepest_folder_collapses_first():
    sizes = dict.fromkeys(["top.py", "src/mid.py", "src/a/b/x.py", "src/a/b/y.py"], 1)
    assert outline.lines(sizes, describe, 5) == [
        "  top.py — About top.py.",
        "  src/ (3 files)",
        "    src/mid.py — About src/mid.py.",
        "    src/a/b/ (2 files) · x.py, y.py",
    ]


def test_a_wide_folder_keeps_its_largest_files_and_counts_the_rest():
    drawn = outline.lines({f"f{n:03}.py": n for n in range(900)}, describe, 5)
    assert [line.split()[0] for line in drawn[1:]] == [f"f{n}.py" for n in range(896, 900)]
    assert drawn[0].endswith(f"f895.py, +{896 - drawn[0].count('.py')} more")
