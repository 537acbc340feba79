"""An agent's shell: the real guard sees each command, and then the real command runs."""

import json
import shlex
from pathlib import Path

from tests.support.board import start
from tests.support.run import hook, ratchet


class Agent:
    """A session's main thread or, from `subagent`, one of its subagents."""

    def __init__(self, session, transcript, identity=None):
        self.session = session
        self.transcript = Path(transcript)
        self.identity = identity or {}

    @classmethod
    def start(cls, session, folder):
        agent = cls(session, folder / f"{session}.jsonl")
        start(session, transcript_path=str(agent.transcript))
        return agent

    def subagent(self, agent_id, role):
        return Agent(self.session, self.transcript, {"agent_id": agent_id, "agent_type": role})

    def announce(self, *args, cwd=".", on_record=True):
        """Only the hook's half: the command has yet to run."""
        tool_input = {"command": shlex.join(["ratchet", *map(str, args)])}
        if self.identity and on_record:
            self._record({"type": "tool_use", "id": "call", "name": "Bash", "input": tool_input})
        fields = {"session_id": self.session, "transcript_path": str(self.transcript)}
        return hook("PreToolUse.Bash", cwd=cwd, tool_input=tool_input, **fields, **self.identity)

    def run(self, *args, cwd=".", on_record=True):
        assert self.announce(*args, cwd=cwd, on_record=on_record).out == ""
        return ratchet(*args, cwd=cwd, env={"RATCHET_SESSION_ID": self.session})

    def ok(self, *args, **options):
        ran = self.run(*args, **options)
        assert ran.code == 0, ran.err
        return ran

    def _record(self, block):
        folder = self.transcript.with_suffix("") / "subagents"
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / f"agent-{self.identity['agent_id']}.jsonl").open("a") as file:
            print(json.dumps({"type": "assistant", "message": {"content": [block]}}), file=file)
