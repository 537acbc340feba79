"""Running a scoring script, and knowing when it is no longer the same one."""

import hashlib
import json
import math
import os
import re
import shlex
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ratchet import bundle, process
from ratchet.board.runner import safe_tail
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.loops.base import Limits, Stop
from ratchet.loops.lever import model_scores
from ratchet.loops.lever.place import BRIEF, SCORER, Place
from ratchet.loops.runs import PAUSED, Run
from ratchet.loops.scratch import Scratch
from ratchet.loops.waiting import Waiter
from ratchet.store.catalogue.loops import RunSettings
from ratchet.worker.rate_limits import RateLimit

_KEPT_BYTES = 64 * 1024
_SHELL = re.compile(r"#!.*\b(ba)?sh\b")


class NoScore(RatchetError):
    """The script failed, or its last line is not one finite number."""


def number(output: str) -> float:
    """Return the score that ends a scorer's output."""
    last = text.last_line(output).strip()
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", last, re.ASCII)
    if is_number and math.isfinite(float(last)):
        return float(last)
    said = "printed nothing"
    if last:
        said = f"ended with `{text.one_line(safe_tail(last, os.environ), 100)}`"
    raise NoScore(f"{said}, where one finite number belongs")


def files(place: Place, lever: str) -> list[str]:
    """Return the scorer and its data: the user's files in its folder, and those that it names."""
    script = place.folder / SCORER
    if not script.is_file():
        raise RatchetError(
            f"{place.shown(script)} is missing. Write it, or run `ratchet lever init{place.flag}`."
        )
    source = text.decode(script.read_bytes())
    if str(place.root / lever) in source:
        raise RatchetError(
            f"{place.shown(script)} names the lever by its full path, so it would never see a "
            f"candidate. Write {lever} instead."
        )
    code = "\n".join(line for line in source.splitlines() if not line.lstrip().startswith("#"))
    code = re.sub(r">\s*[^\s;|&]+", "", code)  # What it writes to is not its data.
    beside = [
        place.shown(path)
        for path in place.folder.rglob("*")
        if path.is_file() and not place.is_withheld(path) and path.name != BRIEF
        if not (path.name.startswith(".") or path.suffix == ".pyc" or path.name.endswith("~"))
    ]
    return sorted({*beside, *place.files_named_in(code)} - {lever})


def fingerprint(place: Place, names: Sequence[str], settings: RunSettings) -> str:
    digest = hashlib.sha256()
    for name in names:
        with open(place.root / name, "rb") as file:
            digest.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
    if model_scores.is_used_by(text.decode((place.folder / SCORER).read_bytes())):
        digest.update(json.dumps([settings["agent"], settings["model"]]).encode())
    return digest.hexdigest()


@dataclass(frozen=True)
class Scorer:
    """Runs a scoring script. `script` is an absolute path, or one from a worktree's root."""

    script: str
    run: Run
    limits: Limits
    left_to_spend: Callable[[], float | None]

    def score(self, scratch: Scratch, content: bytes) -> float:
        """Return the script's score for this content of the lever, or raise NoScore."""
        lever = Path(scratch.path, self.run.settings["lever"])
        # An earlier run of a check or a scorer may have changed it.
        if not lever.is_file() or lever.read_bytes() != content:
            lever.unlink(missing_ok=True)
            lever.write_bytes(content)
        result = self._execute(scratch)
        name = os.path.basename(self.script)
        streams = text.decode(result.stdout) + text.decode(result.stderr)
        tail = safe_tail(streams, os.environ)
        if result.timed_out:
            raise NoScore(f"{name} timed out after {self.limits.judge_timeout:g} s", detail=tail)
        if not result.ok:
            raise NoScore(f"{name} exited {result.exit_code}", detail=tail)
        try:
            return number(text.decode(result.stdout))
        except NoScore as error:
            raise NoScore(f"{name} {error}", detail=tail) from None

    def _execute(self, scratch: Scratch) -> process.Result:
        """Run the script. If its agent meets a usage limit, run it again when that lifts."""
        agent = self.run.settings["agent"]
        waiter = Waiter(agent, self.limits.max_wait, self.run.is_asked_to_pause, self.run.key)
        while True:
            met: list[RateLimit] = []
            result = self._execute_once(scratch, met.append)
            if not met:
                return result
            reason = waiter.wait(met[-1])
            if reason and self.run.is_asked_to_pause():
                raise Stop(PAUSED)
            if reason:
                raise Stop(reason)

    def _execute_once(
        self, scratch: Scratch, on_rate_limit: Callable[[RateLimit], None]
    ) -> process.Result:
        settings = self.run.settings
        with tempfile.TemporaryDirectory() as aside:
            met = Path(aside, "limits")
            met.touch()
            agent = model_scores.ScoringAgent(
                settings["agent"],
                settings["agent_command"],
                settings["model"],
                timeout=self.limits.agent_timeout,
                max_spend=self.left_to_spend(),
                key=self.run.key,
                limits=str(met),
            )
            ours = {"RATCHET": bundle.path("bin", "ratchet"), "LEVER": settings["lever"]}
            try:
                return process.run(
                    _argv(Path(scratch.path, self.script)),
                    cwd=scratch.path,
                    env=os.environ | scratch.env | ours | agent.as_environment(),
                    timeout=self.limits.judge_timeout,
                    keep_bytes=_KEPT_BYTES,
                    end_children=True,
                )
            finally:
                self.run.record_open_calls(model_scores.PURPOSE)
                for line in met.read_text().splitlines():
                    on_rate_limit(RateLimit(**json.loads(line)))


def _argv(script: Path) -> list[str]:
    """Return the command that runs a script, even with no execute bit or Windows line ends."""
    try:
        data = script.read_bytes()
    except OSError as error:
        raise NoScore(f"{script.name} cannot be read: {error.strerror}") from None
    source = text.decode(data)
    shell = process.bash()
    first = source.partition("\n")[0]
    if first.startswith("#!") and not _SHELL.match(first):
        return [*shlex.split(first[2:]), str(script)]
    if source.encode() != data:
        return [shell, "-c", source, str(script)]
    shell_flags = []
    if first.startswith("#!"):
        shell_flags = re.findall(r"(?<=sh )-\w+", first)
    return [shell, *shell_flags, str(script)]
