"""Tool calls with the right verdict. The labels are model-labelled."""

import pytest

from tests.support.world import load_cases


@pytest.mark.parametrize("case", load_cases(), ids=lambda case: case.id)
def test_verdict(world, case):
    assert world.judge(case.input, case.cwd, case.tool) == case.expect, case.input
