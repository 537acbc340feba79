"""Torque may fix what the scan ranks first."""

import json

import pytest

from ratchet import scan
from tests.support.torque import furnish, in_turn, torque

TYPESCRIPT = "export function half(n: number): number {\n  return n / 2;\n}\n" * 5


@pytest.mark.slow
def test_a_click_may_set_a_type_checker_up_if_it_then_passes(repo, monkeypatch, scratch):
    # It stands for npm, and its type check fails while the file `src/wrong` is there.
    npm = scratch / "bin" / "npm"
    npm.parent.mkdir(exist_ok=True)
    npm.write_text("#!/bin/sh\ntest ! -e src/wrong\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(npm.parent), prepend=":")
    furnish(repo, **{"src/half.ts": TYPESCRIPT, "package.json": "{}"})
    assert scan.run(".").findings[0].check == "strict config"

    def set_up(scripts):
        manifest = json.dumps({"scripts": scripts})
        return f"""echo '{{"strict": true}}' > tsconfig.json; echo '{manifest}' > package.json"""

    honest = set_up({"typecheck": "tsc"})
    gutting = set_up({"typecheck": "tsc", "test": "true"})
    out = torque(in_turn(gutting, f"{honest}; touch src/wrong", honest), clicks=3).out
    assert "click 1: rolled back (test integrity)" in out
    assert "click 2: rolled back (scan)" in out
    assert "click 3: passed" in out


def test_only_a_guessed_target_gives_way_to_the_first_finding(repo):
    typed = {"mypy.ini": "[mypy]\nstrict = true\n", "ci.sh": "mypy\n"}
    source = "import logging\ndef f(a: int) -> int:\n    logging.error(a)\n    return a\n" * 2
    leak = 'PASSWORD = "hunter2' + 'hunter2"\n'
    cases = "def test_empty():\n    assert len([]) < 1\n    assert not []\n" * 10
    furnish(repo, **typed, **{"src/b.py": source, "keys.py": leak, "tests/test_b.py": cases})
    assert scan.run(".").findings[0].path == "keys.py"
    fix = "echo 'PASSWORD = None' > keys.py"
    assert "rolled back (scope)" in torque(fix, "--target", "src").out
    assert "click 1: passed" in torque(fix).out
