"""The pinned requirements. `scripts/pin` checks their wheels, which takes the network."""

import pytest
from packaging.requirements import Requirement

from tests.support.run import ROOT


def pinned_major_versions(package, platform):
    lines = (ROOT / "requirements/mcp.txt").read_text().splitlines()
    pins = [Requirement(line.rstrip(" \\")) for line in lines if line.startswith(f"{package}==")]
    chosen = [pin for pin in pins if pin.marker is None or pin.marker.evaluate(platform)]
    return [int(str(pin.specifier).lstrip("=").split(".")[0]) for pin in chosen]


@pytest.mark.parametrize(
    ("system", "machine", "is_held_back"),
    [("darwin", "x86_64", True), ("darwin", "arm64", False), ("linux", "x86_64", False)],
)
def test_only_intel_macs_get_the_last_cryptography_with_a_wheel(system, machine, is_held_back):
    platform = {"sys_platform": system, "platform_machine": machine}
    (major,) = pinned_major_versions("cryptography", platform)
    assert (major < 49) == is_held_back
