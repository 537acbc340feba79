"""`ratchet usage` beside ccusage on generated transcripts. Exits 1 if a budget is missed.

    python -m benchmarks.usage_speed [MEGABYTES ...]

A first report reads every transcript. A repeat comes after a session's hook has rolled them up,
with one more turn to read. Each size after the first must take no longer for each megabyte. The
budgets are against the `ccusage` command that npm installs; its native program, without Node's
start, is shown too.
"""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from benchmarks.harness import Job, floors, report, scratch
from ratchet import config, home, process
from ratchet.board.caller import Caller
from ratchet.hook import accounting
from ratchet.usage.tokens import KINDS
from ratchet.vcs import checkout
from tests.support import transcript
from tests.support.board import at, claimed
from tests.support.repo import Repo
from tests.support.run import ROOT

PEER = "ccusage@20.0.24"
BUDGET_MEGABYTES = 100
BUDGET_INPUT_MEGABYTES = 300
BUDGET_REPEAT = 1 / 3

_PEER_KEYS = ("inputTokens", "cacheCreationTokens", "cacheReadTokens", "outputTokens")
_TEXT = 'def parse(line):\n    return line.split("\\t")  # déjà vu, and so on\n' * 4000
_TASKS = 20
# The other fields that the host writes, and that every reader has to get past.
_ENVELOPE = {"userType": "external", "entrypoint": "cli", "gitBranch": "main"}
_RESPONSE = {"requestedModel": "claude-opus-5-5", "promptCacheRequested": "5m", "effort": "medium",
             "perTurnEffort": "medium", "madeBy": "model", "apiBlockIndex": 0}  # fmt: skip
_USAGE = {"output_tokens_details": {"thinking_tokens": 0}, "service_tier": "standard",
          "server_tool_use": {"web_search_requests": 0, "web_fetch_requests": 0},
          "inference_geo": "", "iterations": [], "speed": "standard"}  # fmt: skip


class Generator:
    """Sessions with tool results of all sizes, subagents and forks. `totals` is the truth."""

    def __init__(self, repo: Path, result_bytes: int) -> None:
        self.totals: Counter[str] = Counter()
        self.bytes = self.sessions = self.responses = 0
        self._repo = repo
        self._result_bytes = result_bytes
        self._random = random.Random(0)

    def grow_to(self, megabytes: int) -> None:
        while self.bytes < megabytes * 10**6:
            self.sessions += 1
            name = f"session-{self.sessions}"
            history = self._turns(150, "claude-opus-5-5")
            self._write(name, history)
            self._write(name, self._turns(40, "claude-haiku-5-5"), agent="a", role="ratchet:reader")
            if self.sessions % 10 == 0:
                copies = [record | {"requestSessionId": name} for record in history]
                self._write(f"fork-{self.sessions}", copies + self._turns(20, "claude-opus-5-5"))

    def take_a_turn(self) -> None:
        self._write("session-1", self._turns(10, "claude-opus-5-5"))

    def _write(self, session: str, records: list[dict], **options: str) -> None:
        self.bytes += transcript.write(session, *records, cwd=self._repo, **options).stat().st_size

    def _turns(self, count: int, model: str) -> list[dict]:
        pick = self._random
        records = []
        for minute in range(1, count + 1):
            self.responses += 1
            spent = {kind: pick.randrange(1, 20_000) for kind in KINDS}
            self.totals.update(spent)
            split = {"ephemeral_5m_input_tokens": spent["cache_write"]}
            usage = transcript.usage(**spent, cache_creation=split, **_USAGE)
            name = f"{pick.getrandbits(96):024x}"
            ids = {key: f"{pick.getrandbits(144):036x}" for key in ("uuid", "parentUuid")}
            ids |= _ENVELOPE
            request = {"type": "api-request", "timestamp": transcript.stamp(minute)}
            records.append(request | {"params": {"model": model, "blobs": [ids["uuid"]] * 20}})
            for tool in [None] * pick.randrange(3) + [pick.choice(["Bash", "Read", "Edit"])]:
                block = {"model": model, "tool": tool, "text": self._text(600)}
                records.append(transcript.response(name, minute, usage, **block, **ids) | _RESPONSE)
            result = self._text(self._result_bytes)
            content = [{"type": "tool_result", "tool_use_id": name, "content": result}]
            told = {"message": {"role": "user", "content": content}, "toolUseResult": result}
            records.append(transcript.prompt(minute, **told, **ids))
        return records

    def _text(self, mean: int) -> str:
        return _TEXT[: int(self._random.expovariate(1 / mean))]


def install_peer(folder: Path) -> dict[str, Path]:
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
    done = process.run(["npm", "install", "--prefix", str(folder), *flags, PEER], timeout=300)
    if done.exit_code:
        raise SystemExit(f"npm could not install {PEER}: {done.stderr.decode()}")
    program = next(folder.glob("node_modules/@ccusage/*/bin/ccusage*"))
    program.chmod(0o755)  # Its own launcher does this on first use.
    return {"ccusage": folder / "node_modules" / ".bin" / "ccusage", "ccusage, native": program}


def totals_of(job: Job) -> dict[str, int]:
    totals = json.loads(job.run().stdout)["totals"]
    return {
        kind: totals.get(key, totals.get(kind)) for kind, key in zip(KINDS, _PEER_KEYS, strict=True)
    }


def roll_up(repo: Path, env: dict[str, str]) -> None:
    """Do what a session's last hook starts in the background."""
    with mock.patch.dict(os.environ, env):
        caller = Caller(checkout.governing(str(repo)), "session-1", settings=config.load(str(repo)))
        accounting.account(caller, is_ending=True)


def measure(sizes: list[int], result_bytes: int, peer: dict[str, Path], root: Path) -> list[str]:
    """Returns what was missed."""
    repo = Repo.create(root / "home" / "demo").path
    for n in range(1, _TASKS + 1):
        claimed(f"session-{n}", cwd=repo, env=at(10))
    # Two copies of one board. Only the second is given roll-ups, but both have cached prices.
    later = at(24 * 60)
    rolled_up = later | {"RATCHET_HOME": str(shutil.copytree(home.path(), root / "rolled-up"))}
    usage = [ROOT / "bin" / "ratchet", "usage", "--json"]
    jobs = {
        "ratchet": Job(usage, cwd=repo, env=later),
        "ratchet, repeat": Job(usage, cwd=repo, env=rolled_up),
        **{
            name: Job([path, "claude", "daily", "--offline", "--json"])
            for name, path in peer.items()
        },
    }
    generator, rows, missed, paces = Generator(repo, result_bytes), [], [], []
    for size in sizes:
        generator.grow_to(size)
        roll_up(repo, rolled_up)
        shutil.copy(root / "rolled-up" / "cache" / "list-prices.json", home.make_folder("cache"))
        generator.take_a_turn()
        is_exact = {name: totals_of(job) == generator.totals for name, job in jobs.items()}
        times = floors(jobs, rounds=15 if size <= BUDGET_INPUT_MEGABYTES else 3)
        peaks = {name: job.peak_megabytes() for name, job in jobs.items()}
        for name in jobs:
            exact = "exact" if is_exact[name] else "wrong"
            figures = (f"{times[name]:.0f}", f"{times[name] / times['ccusage']:.2f}")
            amount = (f"{generator.bytes / 10**6:.0f}", f"{generator.responses:,}")
            rows.append([name, *amount, exact, *figures, f"{peaks[name]:.0f}"])
        paces.append(times["ratchet"] / generator.bytes)
        checks = {
            "exact totals": is_exact["ratchet"] and is_exact["ratchet, repeat"],
            "linear time": paces[-1] <= paces[0],
        }
        if size == BUDGET_INPUT_MEGABYTES:
            checks["as fast as ccusage"] = times["ratchet"] <= times["ccusage"]
            allowed = times["ccusage"] * BUDGET_REPEAT
            checks["a repeat in a third of its time"] = times["ratchet, repeat"] <= allowed
            checks[f"under {BUDGET_MEGABYTES} MB"] = peaks["ratchet"] < BUDGET_MEGABYTES
        missed += [f"{size} MB: {name}" for name, holds in checks.items() if not holds]
    report(
        [
            "program",
            "input MB",
            "responses",
            "totals",
            "floors",
            "of ccusage",
            "largest process MB",
        ],
        rows,
    )
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int, nargs="*", default=[BUDGET_INPUT_MEGABYTES])
    parser.add_argument("--result-bytes", type=int, default=4000, help="a tool result's mean size")
    options = parser.parse_args()
    sizes = sorted(options.megabytes)
    if shutil.disk_usage(tempfile.gettempdir()).free < 2 * sizes[-1] * 10**6:
        raise SystemExit(f"Too little space in {tempfile.gettempdir()}. Point TMPDIR elsewhere.")
    with tempfile.TemporaryDirectory(prefix="ratchet-peer-") as folder:
        peer = install_peer(Path(folder))  # With the user's own npm settings.
        with scratch() as root:
            missed = measure(sizes, options.result_bytes, peer, root)
    print("\n".join(f"missed at {line}" for line in missed) or "all budgets hold")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
