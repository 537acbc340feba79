"""Print the pins on standard input that apply to Windows, for `scripts/check-wine`."""

import sys

from packaging.markers import Marker

_WINDOWS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
}


def main(version: str) -> None:
    machine = _WINDOWS | {"python_version": version, "python_full_version": f"{version}.0"}
    for line in sys.stdin.read().replace("\\\n", "").splitlines():
        requirement, flag, hashes = line.partition("--hash")
        pin, _, marker = requirement.partition(";")
        if flag and (not marker or Marker(marker.strip()).evaluate(machine)):
            print(pin.strip(), flag + hashes)


if __name__ == "__main__":
    main(sys.argv[1])
