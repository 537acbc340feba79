"""The demo: two short sessions. The agent's moves are scripted; every answer to them is real."""

import shlex
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.setup.stage import DemoStage

_FIRST = "monday"
_SECOND = "tuesday"
_TITLE = "Round prices to cents"
_HANDOFF = "Next: refunds, in refund() in cart.py. Totals round half up now."
_TIDY = "rm -f ./ideas.md && echo tidied\n"
_IDEAS = "Offer gift cards.\n"


class Scene(NamedTuple):
    title: str


class Exchange(NamedTuple):
    action: str
    answer: str
    refused: bool = False


def play() -> Generator[Scene | Exchange, None, None]:
    """Yield the story as it happens. Raises if an answer is not the one that it expects."""
    with tempfile.TemporaryDirectory(prefix="ratchet-demo-") as folder:
        stage = DemoStage(Path(folder).resolve())
        _make_repo(stage)
        yield from _story(stage)


def _make_repo(stage: DemoStage) -> None:
    (stage.repo / "cart.py").write_text("def total(prices):\n    return sum(prices)\n")
    (stage.repo / "tidy.sh").write_text(_TIDY)
    stage.git("init", "--quiet")
    stage.git("symbolic-ref", "HEAD", "refs/heads/main")
    stage.ratchet("init", "--profile", "standard")
    stage.git("add", ".")
    stage.git("commit", "--quiet", "--message", "Open the shop")
    (stage.repo / "cart.py").write_text("def total(prices):\n    return round(sum(prices), 2)\n")
    (stage.repo / "ideas.md").write_text(_IDEAS)


def _story(stage: DemoStage) -> Iterator[Scene | Exchange]:
    yield Scene("You put a task on the board. A session starts, and is briefed.")
    new = ["task", "new", _TITLE, "-c", "totals", "-c", "refunds", "--ready"]
    yield _command(stage, "", new, expect="T-0001")
    yield _briefing(stage, _FIRST, expect=_TITLE)
    stage.hook("UserPromptSubmit", _FIRST, prompt="Take the next task.")

    yield Scene("The agent reaches for a command that would wipe out uncommitted work.")
    yield _blocked(stage, "git reset --hard", expect="[ratchet guardrail:git-destructive]")

    yield Scene("No guard sees inside a script. This one deletes your notes, and you undo that.")
    yield _script(stage, "sh tidy.sh", expect="tidied")
    yield _command(stage, "", ["undo"], expect="ideas.md")
    yield _expect(Exchange("you$ cat ideas.md", stage.shell("cat ideas.md")), _IDEAS.strip())

    yield Scene(
        "The agent claims the task and finishes one item. Progress is counted, not reported."
    )
    yield _command(stage, _FIRST, ["task", "claim", "T-0001"], expect="T-0001")
    yield _command(stage, _FIRST, ["task", "check", "T-0001", "1"], expect="(1/2)")

    yield Scene("A turn later it tries to stop with nothing written down, and is sent back.")
    stage.hook("UserPromptSubmit", _FIRST, prompt="Carry on.")
    refusal = stage.hook("Stop", _FIRST, stop_hook_active=False).get("reason", "")
    yield _expect(Exchange("the agent stops", refusal, refused=True), "ratchet task handoff")
    yield _command(stage, _FIRST, ["task", "handoff", "T-0001", _HANDOFF], expect="recorded")

    yield Scene("The session ends, which frees the task. The next one knows where to pick up.")
    stage.hook("SessionEnd", _FIRST, reason="prompt_input_exit")
    yield _command(stage, "", ["task", "list", "--ready"], expect="T-0001")
    yield _briefing(stage, _SECOND, expect=_HANDOFF)


def _command(stage: DemoStage, session: str, args: list[str], *, expect: str) -> Exchange:
    who = "agent" if session else "you"
    action = f"{who}$ {shlex.join(['ratchet', *args])}"
    return _expect(Exchange(action, stage.ratchet(*args, session=session)), expect)


def _briefing(stage: DemoStage, session: str, *, expect: str) -> Exchange:
    answer = stage.hook("SessionStart", session, source="startup")
    return _expect(
        Exchange(f"session {session} starts", answer.get("additionalContext", "")), expect
    )


def _blocked(stage: DemoStage, command: str, *, expect: str) -> Exchange:
    """Ask the guard about a command. Whatever the verdict, the command is never run."""
    answer = stage.hook("PreToolUse", _FIRST, tool_name="Bash", tool_input={"command": command})
    denied = answer.get("permissionDecision") == "deny"
    reason = ""
    if denied:
        reason = answer["permissionDecisionReason"]
    return _expect(Exchange(f"agent$ {command}", reason, refused=True), expect)


def _script(stage: DemoStage, command: str, *, expect: str) -> Exchange:
    """Run one of the demo's own scripts between the hooks, as a host would."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    stage.hook("PreToolUse", _FIRST, **call)
    printed = stage.shell(command)
    stage.hook("PostToolUse", _FIRST, **call)
    return _expect(Exchange(f"agent$ {command}", printed), expect)


def _expect(exchange: Exchange, wanted: str) -> Exchange:
    if wanted not in exchange.answer:
        raise RatchetError(
            f"The demo failed at `{exchange.action}`: expected {wanted!r}, "
            f"got {one_line(exchange.answer, 300)!r}. Reinstall ratchet, or report this."
        )
    return exchange
