"""The keys of `[loop]`, with their types and defaults."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from ratchet import worker

Agent = Literal["claude-code", "codex", "shell", "api"]
Focus = Literal["security", "performance", "quality", "errors", "types"]
Rule = Literal["no-modify", "no-delete", "preserve-pattern"]
_Text = Annotated[str, Meta(min_length=1)]
_FLAGS = ("agent", "agent_command", "model", "max_spend")


class NamedTarget(Struct, frozen=True):
    name: _Text
    path: _Text
    description: str = ""


class Boundary(Struct, frozen=True):
    path: _Text
    rule: Rule
    reason: str = ""


class Defaults(Struct, frozen=True):
    clicks: Annotated[int, Meta(ge=1)] = 7
    test_command: str | None = None
    auto_commit: bool = True
    harden_mode: bool = False


class Swarm(Struct, frozen=True):
    enabled: bool = False
    parallel: bool = True
    agent_count: Annotated[int, Meta(ge=1, le=5)] = 3
    specializations: Annotated[tuple[Focus, ...], Meta(min_length=1)] = (
        "security",
        "quality",
        "errors",
    )


class Settings(Struct, frozen=True):
    agent: Agent = "shell"
    agent_command: str | None = None
    model: str | None = None
    max_spend: Annotated[float, Meta(gt=0, le=1_000_000)] | None = None
    max_wait: Annotated[float, Meta(ge=0)] | None = None
    setup: str = ""
    lever_dir: str = "ratchet"
    defaults: Defaults = field(default_factory=Defaults)
    swarm: Swarm = field(default_factory=Swarm)
    targets: tuple[NamedTarget, ...] = ()
    boundaries: tuple[Boundary, ...] = ()

    def with_flags(self, flags: Mapping[str, Any]) -> "Settings":
        """Return the settings with those of a command's flags that were given."""
        given = {key: flags[key] for key in _FLAGS if flags.get(key)}
        if flags["agent_command"]:
            given.setdefault("agent", "shell")
        return msgspec.structs.replace(self, **given)

    def choose_worker(self, *, single_file: bool) -> worker.Worker:
        return worker.choose(
            self.agent, command=self.agent_command, model=self.model, single_file=single_file
        )


AGENTS: tuple[str, ...] = get_args(Agent)
