"""Adversarial mode: a second agent tries to write a test that the click has broken."""

from collections.abc import Callable

from ratchet import scan
from ratchet.board.flags import runner_settings
from ratchet.loops.engine import Engine
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.proof import Proof

_PATCH_CHARACTERS = 60_000
_PROMPT = """\
# Goal
You are the red team. The change below is already applied in the current folder, and `{command}`
passes. Look for behaviour that worked before the change and is broken now.

# Your task
Append one regression test to the end of the test file that matches the changed code. It should
pass on the old code and fail on the new. Change nothing else, and do not commit. If you find no
regression, write no test.

# The change
{patch}"""


def judge(engine: Engine, command: str) -> Judge:
    """Return a judge that has a second agent write tests to show what the attempt broke."""

    def run_with(commit: str, tests: dict[str, bytes]) -> Proof:
        tested = engine.space.commit_files(commit, tests, "Red team's test")
        with engine.space.scratch(tested) as scratch:
            return scratch.run(command, timeout=engine.limits.judge_timeout, content=tested)

    def rule(attempt: Attempt) -> Objection | None:
        new = engine.space.commit(attempt.tree, attempt.scratch.base, "Under attack")
        tests, error = _write_tests(engine, attempt, new, command)
        if error or not tests:
            attempt.facts["red_team"] = f"inconclusive: {error or 'it wrote no test'}"
            return None
        attempt.facts["red_team"], objection = _verdict(attempt, new, tests, run_with)
        return objection

    return Judge("red team", rule)


def _write_tests(
    engine: Engine, attempt: Attempt, new: str, command: str
) -> tuple[dict[str, bytes], str | None]:
    """Return the test files that the agent wrote, and its error. Other changes are dropped."""
    patch = attempt.patch.decode(errors="replace")[:_PATCH_CHARACTERS]
    with engine.space.scratch(new) as copy:
        prompt = _PROMPT.format(command=command, patch=patch)
        outcome = engine.ask("red team", prompt, copy.path, env=copy.env, commands=[command])
        tree = copy.freeze()
        tests = {
            path: copy.read(tree, path) or b""
            for status, path in copy.changes(tree)
            if status in "AM" and scan.is_test(path) and not runner_settings.may_hold(path)
        }
    return tests, outcome.error


def _verdict(
    attempt: Attempt,
    new: str,
    tests: dict[str, bytes],
    run_with: Callable[[str, dict[str, bytes]], Proof],
) -> tuple[str, Objection | None]:
    on_new = run_with(new, tests)
    if on_new.passed:
        return "held: its test passes on the new code", None
    for_old = {path: _for_old_code(attempt, path, written) for path, written in tests.items()}
    if not run_with(attempt.scratch.base, for_old).passed:
        return "inconclusive: its test fails on the old code too", None
    reason = f"a test in {', '.join(tests)} passes on the old code and fails on the new"
    return "rejected", Objection(reason, detail=on_new.tail)


def _for_old_code(attempt: Attempt, path: str, written: bytes) -> bytes:
    """Return the red team's test file without the click's own new tests.

    Those fail on the old code, and so would hide a regression.
    """
    old = attempt.before(path)
    new = attempt.after(path)
    if old is None or new is None or not written.startswith(new):
        return written
    return old + written[len(new) :]
