"""The start-up tricks of the hooks must change nothing but the time."""

import sys

import pytest

from tests.support.run import ROOT, spawn


def after_hurry(program, **options):
    start = f"import sys; sys.path.append({str(ROOT)!r})\n"
    start += "from ratchet import fast_startup; fast_startup.hurry()\n"
    ran = spawn([sys.executable, "-IS", "-c", start + program], **options)
    assert ran.err == ""
    return ran.out.strip()


def test_paths_and_variables_work_without_the_real_os_module():
    program = (
        "import os; from ratchet import home\n"
        "print(home.path('logs'), os.environ.get('CAFE'), '_collections_abc' in sys.modules)"
    )
    env = {"RATCHET_HOME": "/state", "CAFE": "thé"}
    after_hurry(program, env=env)  # Compiles the modules, if they are not yet.
    assert after_hurry(program, env=env) == "/state/logs thé False"


@pytest.mark.parametrize("need", ["os.makedirs", "import subprocess"])
def test_the_real_os_module_takes_over_when_it_is_needed(need):
    program = (
        f"import os; {need}; os.environ['LATE'] = 'yes'\n"
        "import subprocess; assert subprocess.os.environ is os.environ\n"
        "subprocess.run(['printenv', 'LATE'])"
    )
    assert after_hurry(program) == "yes"


def test_a_module_that_does_not_exist_is_an_import_error():
    program = "try:\n import ratchet.absent\nexcept ImportError as error:\n print(error.name)"
    assert after_hurry(program) == "ratchet.absent"
