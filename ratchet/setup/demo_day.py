"""A team's day in progress, for `ratchet demo --ui`.

The agents' moves and their transcripts are scripted. All else comes from real commands and hooks.
"""

import json
import os
import random
import shlex
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ratchet import clock
from ratchet.setup import demo_shop
from ratchet.setup.stage import DemoStage

_MINUTE = 60
_DAY = 86400
_LEAD_MODEL = "claude-opus-4-5"
_REVIEW_MODEL = "claude-sonnet-4-5"
_READ_MODEL = "claude-haiku-4-5"
_TESTS = f"{shlex.quote(sys.executable)} -m unittest -q"
_FINISHED = (
    "Paginate the product list",
    "Send a receipt by email",
    "Fix the double charge on a slow network",
)
_PLANNED = (
    "'Let customers save a cart for later' -p 2 --tag checkout --ready -c 'Survives a sign-out'",
    "'Show stock levels on the product page' --tag catalogue --ready",
    "'Sell gift cards' --tag checkout --after 7 -c 'Can be bought' -c 'Can be redeemed'",
    "'Translate the shop into German' -p 4 --tag catalogue",
)


@contextmanager
def day_in_progress() -> Iterator[DemoStage]:
    """Yield a throwaway repo in the middle of a day's work. `stage.env` leads to its state."""
    with tempfile.TemporaryDirectory(prefix="ratchet-demo-") as folder:
        yield build(Path(folder).resolve())


def state_variables(stage: DemoStage) -> dict[str, str]:
    """Return what leads another process to the demo's board and transcripts."""
    projects = stage.home / ".claude" / "projects"
    return {"RATCHET_HOME": stage.env["RATCHET_HOME"], "RATCHET_CLAUDE_PROJECTS": str(projects)}


def build(folder: Path) -> DemoStage:
    """Play the week so far in an empty folder."""
    stage = DemoStage(folder)
    today = time.time()
    stage.now = today - 6 * _DAY
    _open_shop(stage)
    for days_ago, title in zip((5, 2, 1), _FINISHED, strict=True):
        stage.now = today - days_ago * _DAY
        _finish(stage, title)
    stage.now = today - 85 * _MINUTE
    _submit_shipping(stage)
    _submit_rounding(stage)
    stage.now = today - 31 * _MINUTE
    _ask_about_payments(stage)
    _work_on_coupons(stage)
    stage.now = None
    for arguments in _PLANNED:
        stage.ratchet("task", "new", *shlex.split(arguments))
    return stage


class _ScriptedAgent:
    """A session that holds one task, and writes a transcript as its host would."""

    def __init__(self, stage: DemoStage, title: str, *options: str) -> None:
        self._stage = stage
        self._random = random.Random(title)
        self.session = str(uuid.UUID(int=self._random.getrandbits(128), version=4))
        self._transcript = stage.home / ".claude" / "projects" / "shop" / f"{self.session}.jsonl"
        self.folder = stage.repo
        self.hook("SessionStart", source="startup")
        created = stage.ratchet("task", "new", title, *options, "--json", session=self.session)
        self.task = json.loads(created)["id"]

    def claim_worktree(self) -> None:
        self.folder = Path(self.run("claim", "--worktree").splitlines()[-1])
        self.hook("UserPromptSubmit", prompt=f"Work on {self.task}.")

    def run(self, verb: str, *args: str) -> str:
        return self._stage.ratchet("task", verb, self.task, *args, session=self.session)

    def hook(self, event: str, **fields: object) -> None:
        place = {"cwd": str(self.folder), "transcript_path": str(self._transcript)}
        self._stage.hook(event, self.session, **place, **fields)

    def write(self, files: Mapping[str, str]) -> None:
        """Write each file between the hooks, which save a checkpoint of it."""
        for name, content in files.items():
            tool_input = {"file_path": str(self.folder / name), "content": content}
            call = {"tool_name": "Write", "tool_input": tool_input}
            self.hook("PreToolUse", **call)
            _write(self.folder, {name: content})
            self.hook("PostToolUse", **call)

    def think(self, minutes: int, *, role: str = "", model: str = _LEAD_MODEL) -> None:
        """Let time pass, with a response of the model in each minute. A `role` is a subagent's."""
        assert self._stage.now is not None
        path = self._transcript
        if role:
            path = path.with_suffix("") / "subagents" / f"agent-{role}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as transcript:
            for _ in range(minutes):
                self._stage.now += _MINUTE
                print(json.dumps(self._response(role, model)), file=transcript)
        os.utime(path, (self._stage.now, self._stage.now))  # This is a session's sign of life.

    def _response(self, role: str, model: str) -> dict[str, object]:
        between = self._random.randint
        usage = {
            "input_tokens": between(200, 3000),
            "cache_creation_input_tokens": between(2000, 14000),
            "cache_read_input_tokens": between(40000, 90000),
            "output_tokens": between(600, 4000),
        }
        return {
            "type": "assistant",
            "timestamp": clock.stamp(self._stage.now),
            "sessionId": self.session,
            "cwd": str(self.folder),
            "attributionAgent": role,
            "message": {"id": f"msg_{between(0, 2**60):x}", "model": model, "usage": usage},
        }


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def _commit(stage: DemoStage, folder: Path, message: str) -> None:
    stage.git("-C", str(folder), "add", ".")
    stage.git("-C", str(folder), "commit", "--quiet", "--message", message)


def _open_shop(stage: DemoStage) -> None:
    _write(stage.repo, demo_shop.START)
    stage.git("init", "--quiet")
    stage.git("symbolic-ref", "HEAD", "refs/heads/main")
    # The page lands work with the person's own git settings, which may lack a name or ask to sign.
    stage.git("config", "user.name", "demo")
    stage.git("config", "user.email", "demo@example.invalid")
    stage.git("config", "commit.gpgsign", "false")
    stage.ratchet("init", "--profile", "standard")
    lever = ["--name", "search", "--lever", "synonyms.txt", "--scorer", "sh tools/recall.sh"]
    stage.ratchet("lever", "init", *lever, "--goal", "Find a product for more searches")
    agent = ["--agent", "shell", "--agent-command", "sh tools/suggest.sh"]
    stage.ratchet("lever", "start", "--name", "search", "-n", "6", "--samples", "1", *agent)
    _commit(stage, stage.repo, "Open the shop")


def _finish(stage: DemoStage, title: str) -> None:
    agent = _ScriptedAgent(stage, title, "--claim")
    agent.think(len(title))
    agent.think(9, role="ratchet:reviewer", model=_REVIEW_MODEL)
    stage.ratchet("task", "status", agent.task, "done", "--why", "Shipped.", "--unreviewed")
    agent.hook("SessionEnd", reason="prompt_input_exit")


def _submit_shipping(stage: DemoStage) -> None:
    agent = _ScriptedAgent(
        stage, "Free shipping from $50", "--tag", "checkout", "-c", "Free from $50"
    )
    agent.claim_worktree()
    agent.think(14)
    _write(agent.folder, demo_shop.SHIPPING)
    _commit(stage, agent.folder, "Ship large orders free")
    agent.run("check", "1")
    agent.run("handoff", "The threshold is FREE_FROM in shipping.py.", "--status", "review")
    stage.ratchet("task", "review", agent.task, "approve", "Reads well.", "--as-owner")


def _submit_rounding(stage: DemoStage) -> None:
    items = ["-c", "Totals round half up", "-c", "Refunds match what was paid"]
    options = ["-p", "1", "--tag", "billing", "--proof", f"1={_TESTS}"]
    body = "A cart with one tea at $3.33 shows a total of $3.996. Round every amount to cents."
    agent = _ScriptedAgent(stage, "Round prices to cents", "--body", body, *items, *options)
    agent.claim_worktree()
    agent.think(12, role="ratchet:reader", model=_READ_MODEL)
    agent.think(27)
    _write(agent.folder, demo_shop.ROUNDING)
    _commit(stage, agent.folder, "Round totals to cents")
    agent.run("check", "1", "2")
    handoff = "Totals go through to_cents(). Refunds are negative now, so I skipped their old test."
    agent.run("handoff", handoff, "--status", "review")


def _ask_about_payments(stage: DemoStage) -> None:
    items = ["-c", "Failed payments are retried", "-c", "The customer is told"]
    agent = _ScriptedAgent(
        stage, "Retry failed payments", "-p", "2", "--tag", "billing", *items, "--claim"
    )
    agent.think(11)
    agent.run("ask", "Should a declined card be retried too, or only a network error?")


def _work_on_coupons(stage: DemoStage) -> None:
    items = ["-c", "Codes give a discount", "-c", "Codes expire", "-c", "One code for each order"]
    agent = _ScriptedAgent(stage, "Accept discount codes", "-p", "2", "--tag", "checkout", *items)
    agent.claim_worktree()
    agent.think(13)
    agent.write(demo_shop.COUPONS)
    agent.run("check", "1")
    agent.think(7)
    agent.write(demo_shop.COUPONS_EXPIRE)
    # The guard only judges this command. Nothing runs it.
    agent.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git clean -fd"})
    agent.run("note", "Expiry is in. Next: refuse a second code on the same order.")
