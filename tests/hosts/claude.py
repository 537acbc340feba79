"""The real Claude Code, in a scratch home, talking to a scripted model."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.hosts import offline
from tests.hosts.scripted_model import ScriptedModel


def tool(name, **arguments):
    return {"tool": name, "input": arguments}


def bash(command):
    return tool("Bash", command=command)


@dataclass
class Run:
    code: int
    out: str
    err: str
    requests: list

    def lane(self, name="main"):
        """The bodies of one conversation's requests."""
        return [request["body"] for request in self.requests if request["lane"] == name]

    def first_request(self, lane="main"):
        """All the text that the model was shown at the start."""
        return "\n".join(strings(self.lane(lane)[0]))

    def tool_results(self, lane="main"):
        """What the model was told of each of its calls."""
        contents = (message["content"] for message in self.lane(lane)[-1]["messages"])
        blocks = (block for content in contents if isinstance(content, list) for block in content)
        results = (block["content"] for block in blocks if block["type"] == "tool_result")
        return ["\n".join(strings(result)) for result in results]


class Claude:
    """`env` is all that the client inherits, besides what points it at the scripted model."""

    def __init__(self, executable, env):
        self.executable = executable
        self.config = Path(env["HOME"]) / "claude config"
        self.env = env | {
            "SHELL": "/bin/bash",
            "CLAUDE_CONFIG_DIR": self.config,
            "CLAUDE_CODE_TMPDIR": env["TMPDIR"],
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ANTHROPIC_API_KEY": "dummy-key-for-the-scripted-model",
            "ANTHROPIC_BASE_URL": offline.MODEL_URL,
        }

    def __call__(self, *args, cwd=".", scenario=()):
        """Run the client, which must succeed."""
        argv, folder = [self.executable, *args], Path(cwd).absolute()
        report = offline.run(argv, cwd=folder, env=self.env, model=ScriptedModel, scenario=scenario)
        run = Run(**report)
        assert run.code == 0, run.out + run.err
        return run

    def on_path(self):
        """The environment of a program that starts the client itself."""
        return self.env | {"PATH": f"{self.executable.parent}:{self.env['PATH']}"}

    def session(self, scenario=(), *, prompt="Go on.", cwd=".", allow="Bash,Read,Write,Edit,Agent"):
        """One headless session. The tools in `allow` need no permission: only a hook stops them."""
        permissions = ["--permission-mode", "manual", *(["--allowedTools", allow] if allow else [])]
        return self("-p", prompt, *permissions, cwd=cwd, scenario=scenario)

    def hook_outputs(self, event):
        """What each hook of an event printed in a new session."""
        args = ["-p", "Go on.", "--output-format", "stream-json", "--verbose"]
        records = map(json.loads, self(*args).out.splitlines())
        return [
            record["stdout"]
            for record in records
            if record.get("subtype") == "hook_response" and record["hook_event"] == event
        ]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
