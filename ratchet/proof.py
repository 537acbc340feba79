"""A proof is a command that ratchet ran itself, recorded with the content that it saw."""

import shutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from ratchet import process

TAIL_LINES = 40
_TAIL_BYTES = 16 * 1024


class Proof(NamedTuple):
    command: str
    exit_code: int
    timed_out: bool
    tail: str
    content: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.exit_code == 0 and not self.timed_out

    @property
    def ending(self) -> str:
        return (
            f"timed out after {self.seconds:.0f} s"
            if self.timed_out
            else f"exited {self.exit_code}"
        )

    def as_json(self) -> dict[str, Any]:
        return self._asdict()


def run(
    command: str, *, folder: str, content: str, timeout: float, env: Mapping[str, str] | None = None
) -> Proof:
    """Run a shell command. `content` is the hash of what it is about to see."""
    bash = shutil.which("bash")
    # Without pipefail, `pytest | tail` passes whatever the tests say.
    shell = [bash, "-o", "pipefail"] if bash else ["sh"]
    result = process.run(
        [*shell, "-c", command],
        cwd=folder,
        env=env,
        timeout=timeout,
        merge_stderr=True,
        keep_bytes=_TAIL_BYTES,
        end_children=True,
    )
    tail = "\n".join(result.text.splitlines()[-TAIL_LINES:])
    return Proof(
        command, result.exit_code, result.timed_out, tail, content, round(result.seconds, 2)
    )
