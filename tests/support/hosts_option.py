"""The `--hosts` option. Without it, tests that need downloads are skipped."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--hosts", action="store_true", help="also run the tests marked `hosts`")


def pytest_runtest_setup(item):
    if item.get_closest_marker("hosts") and not item.config.getoption("--hosts"):
        pytest.skip("needs the real client and the pinned wheels: run `scripts/check --hosts`")
