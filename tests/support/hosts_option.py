"""The `--hosts` and `--slow` options. Without them, the tests with those marks are skipped."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--hosts", action="store_true", help="also run `hosts` and `slow` tests")
    parser.addoption("--slow", action="store_true", help="also run the tests marked `slow`")


def pytest_runtest_setup(item):
    if item.config.getoption("--hosts"):
        return
    if item.get_closest_marker("hosts"):
        pytest.skip("needs the real client and the pinned wheels: run `scripts/check --hosts`")
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("is slow: run `scripts/check --slow`")
