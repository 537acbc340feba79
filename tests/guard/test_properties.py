"""What must hold of any command, and of any command's size."""

import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ratchet.shell import programs, walker
from ratchet.shell.powershell import cmdlets

with_world = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])

BLOCKED = {
    "git reset --hard": "git-destructive",
    "git push origin t1 -f": "git-destructive",
    "rm -rf ~/notes": "fs-destructive",
    "dd if=/dev/zero of=/dev/sda": "fs-destructive",
    "cat {main}/.env": "env-files",
    "touch {main}/new.py": "main-tree",
    "ratchet guardrails allow 1": "owner-only",
}
# X is the command as it stands, and Q is the command in quotes.
RUNNING = [
    "true && X", "false || X", "ls; X", "X | cat", "( X )", "{ X; }", "X & wait",
    "if ls; then X; fi", "if X; then ls; fi", "for i in 1 2; do X; done", "while ls; do X; done",
    "case a in a) X;; esac", 'echo "$( X )"', "v=$( X )", "cat <( X )", "bash -c Q", "sh -ec Q",
    "eval Q", "trap Q EXIT", "echo Q | bash", "bash <<< Q", "sudo -u dev sh -c Q",
    "timeout 5 nice -n 5 env A=1 bash -lc Q", "ls | xargs -I@ sh -c Q", "source <(echo Q)",
    "find . -maxdepth 0 -exec sh -c Q ';'", "uv run -- bash -c Q", "command nohup sh -c Q",
]  # fmt: skip
DATA = [
    "echo Q", "printf '%s\\n' Q", "git commit -m Q", "grep -rn -e Q src", "gh pr create --body Q",
    "v=Q", "cat <<< Q", "echo Q > notes.txt", "[[ a == Q ]]", "ratchet task note T-1 Q",
]  # fmt: skip


def wrap(shape, command):
    return shape.replace("EXIT", "exit").translate(
        {ord("X"): command, ord("Q"): shlex.quote(command)}
    )


wrappings = st.lists(st.sampled_from(RUNNING), max_size=4)


@with_world
@given(st.sampled_from(sorted(BLOCKED)), wrappings)
def test_wrapping_a_blocked_command_keeps_it_blocked(world, command, shapes):
    wrapped = command
    for shape in shapes:
        wrapped = wrap(shape, wrapped)
    assert world.judge(wrapped) == BLOCKED[command]


@with_world
@given(st.sampled_from(sorted(BLOCKED)), wrappings, st.sampled_from(DATA), wrappings)
def test_quoting_it_as_data_allows_it(world, command, inner, quoting, outer):
    for shape in [*inner, quoting, *outer]:
        command = wrap(shape, command)
    assert world.judge(command) == "allow"


SYNTAX = [
    *"\"'`\\$(){}[]<>|&;#*?~=,.!@:/-+%\n\t\0", "\ud800", "é", "$(", "${", "$((", "<<", "<<<",
    "..", "-c",
    "-rf", "--", "if", "then", "fi", "for", "in", "do", "done", "case", "esac", "function", "while",
    "[[", "]]", "a", "1", "$a", "a=", "-exec", "-n", "HEAD", "push", "checkout", "@'", "$env:",
]  # fmt: skip
WORDS = st.sampled_from(SYNTAX) | st.sampled_from(
    " ".join([*programs.PROGRAMS, *cmdlets.CMDLETS]).split()
)
SOUP = st.lists(st.tuples(WORDS, st.sampled_from(["", " ", " "])), max_size=14)


@settings(with_world, max_examples=1000)
@given(SOUP, st.sampled_from(["Bash", "PowerShell"]))
def test_no_text_makes_the_guard_raise(world, soup, tool):
    assert world.judge("".join(word + gap for word, gap in soup), tool=tool)


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "x" * 2**20,
        "( " * 65 + "ls" + " )" * 65,
        "echo " + "$(echo " * 65 + ")" * 65,
        "sudo " * 70 + "ls",
        "eval " * 70 + "ls",
        "echo " + "{a,b}" * 40,
        "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}; " for n in range(40)) + "f0",
    ],
    ids=["size", "subshells", "substitutions", "wrappers", "evals", "braces", "calls"],
)
def test_what_is_too_large_is_blocked(world, command):
    assert world.judge(command) == "input-limit"


@pytest.mark.parametrize(
    "padding",
    [
        "( " * 64 + "ls" + " )" * 64,
        "echo " + "$(echo " * 64 + ")" * 64,
        "ls;" * 30_000 + ":",
        "ls && " * 10_000 + ":",
        "cd src || cd ..; " * 3000 + ":",
        "".join(f"ls && v{n}=1; " for n in range(2000)) + ":",
        "a=xx; " + "a=$a$a; " * 100 + ":",
        "for a in {1..30}; do for b in {1..30}; do for c in {1..30}; do ls; done; done; done",
        "echo a" + " | cat" * 3000 + " | sh",
        "f() { f; f; }; f",
    ],
    ids=lambda padding: padding[:12],
)
@pytest.mark.slow
def test_below_the_limits_the_end_of_a_long_command_is_still_judged(world, padding):
    assert world.judge(f"{padding}; git reset --hard") == "git-destructive"


def test_an_unrolled_loop_gives_each_value(world):
    runs = walker.runs_of("for d in a b; do rm -r $d; done", str(world.worktree))
    assert [run.argv for run in runs] == [["rm", "-r", "a"], ["rm", "-r", "b"]]
