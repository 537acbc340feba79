"""Tool calls with the right verdict. The labels are model-labelled.

The cases in `cases/` are judged with no profile set, and those in `cases/standard/` under
`standard`. Those in `cases/both/` have the same verdict under either profile.
"""

import pytest

from tests.support.world import CASES, load_cases

_BOTH = load_cases(CASES / "both")


@pytest.mark.parametrize("case", load_cases() + _BOTH, ids=lambda case: case.id)
def test_verdict(world, case):
    assert world.judge(case.input, case.cwd, case.tool) == case.expect, case.input


@pytest.mark.parametrize("case", load_cases(CASES / "standard") + _BOTH, ids=lambda case: case.id)
def test_standard_verdict(world, case):
    verdict = world.judge(case.input, case.cwd, case.tool, profile="standard")
    assert verdict == case.expect, case.input
