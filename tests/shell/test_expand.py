"""Expansion, against Bash. Only `printf` is run, on words that hold no command."""

import subprocess

import pytest

from ratchet.shell import paths, walker

SET_UP = "v='a b'; e=''; p=/x/y.tar.gz; list=(one 'two three'); set -- first 'second one'; "


@pytest.mark.parametrize(
    "words",
    [
        "plain 'single' \"double\" mi'x'\"ed\" back\\ slash '' \"\"",
        '$v "$v" x$v"y" $e "$e" ${v}s',
        "{a,b}{1,2} x{,.bak} {1..3} {a..c} {08..10} {one} {} '{a,b}'",
        '~ ~/x "~" a~ of=~/x --flag=~/x',
        '${e:-fallback} ${e-fallback} ${v:+set} "${e:+set}" ${p:?}',
        "${p%.*} ${p%%.*} ${p#*/} ${p##*/} ${p/y/z} ${p//./_}",
        '"${list[@]}" ${list[@]} "${list[1]}" $list "$@" $1 "$2" "$3"',
        "$'a\\tb' $'\\x41\\101' \"a\\$b\" \"a\\b\" $",
        "*.txt sub/* '*'.txt no*match [ab].txt ?.txt .h* */ [!a].txt",
    ],
)
def test_words_expand_as_in_bash(scratch, words):
    for name in ("a.txt", "b.txt", ".hidden", "sub/c"):
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).touch()
    script = f"{SET_UP} printf '%s\\0' {words}"
    printed = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert walker.runs_of(script, str(scratch))[-1].argv[2:] == printed.stdout.split("\0")[:-1]


@pytest.mark.parametrize(
    ("name", "windows", "expected"),
    [
        ("/c/Users/dev", True, "C:/Users/dev"),
        ("/cygdrive/d/x", True, "D:/x"),
        ("/c", True, "C:/"),
        ("/code/x", True, "/code/x"),
        ("C:\\Users\\dev", False, "/c/Users/dev"),
        ("d:/x", False, "/d/x"),
        ("src/app.py", False, "src/app.py"),
    ],
)
def test_drive_paths(name, windows, expected):
    assert paths.native(name, windows=windows) == expected
