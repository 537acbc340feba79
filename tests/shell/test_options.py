import importlib

import pytest

from ratchet.shell import programs
from ratchet.shell.options import parse

SPEC = "-f|--force --force-with-lease=? -m|--message= --pair== -n|--no-verify"


@pytest.mark.parametrize(
    ("args", "given", "operands"),
    [
        ("-fn a", {"-f": [], "-n": []}, ["a"]),
        ("a --force b", {"-f": []}, ["a", "b"]),
        ("-fmn a", {"-f": [], "-m": ["n"]}, ["a"]),
        ("-m -f", {"-m": ["-f"]}, []),
        ("--mess=x", {"-m": ["x"]}, []),
        ("--force-w a", {"--force-with-lease": []}, ["a"]),
        ("--forc", {"--forc": []}, []),
        ("--pair a b c", {"--pair": ["a", "b"]}, ["c"]),
        ("-f --no-force", {"--no-force": []}, []),
        ("-n --verify", {"--verify": []}, []),
        ("a -- -f", {}, ["a", "-f"]),
        ("- -m", {"-m": []}, ["-"]),
    ],
)
def test_options_are_read_as_getopt_reads_them(args, given, operands):
    options = parse(args.split(), SPEC)
    assert (options.given, options.operands) == (given, operands)


def test_a_wrapper_stops_at_its_command():
    assert parse(["-f", "rm", "-n"], f"+ {SPEC}").operands == ["rm", "-n"]


def test_every_program_has_one_row_and_a_real_handler():
    names = " ".join(programs.PROGRAMS).split()
    assert len(names) == len(set(names))
    for handler, _ in programs.PROGRAMS.values():
        if handler:
            module, function = handler.split(".")
            assert callable(
                getattr(importlib.import_module(f"{programs.__name__}.{module}"), function)
            )
