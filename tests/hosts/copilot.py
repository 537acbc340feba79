"""The real Copilot CLI, in a scratch home, talking to a scripted chat-completions model."""

import json
from pathlib import Path

from tests.hosts import offline
from tests.hosts.scripted_model import ScriptedModel, new_id


class ChatModel(ScriptedModel):
    def answer(self, path, raw):
        if not path.endswith("/chat/completions"):
            return None
        body = json.loads(raw)
        (block,) = self.next_turn(body, self._lane(body))
        message = {"role": "assistant", "content": block}
        reason = "stop"
        if isinstance(block, dict):
            function = {"name": block["tool"], "arguments": json.dumps(block["input"])}
            call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
            reason = "tool_calls"
        choice = {"index": 0, "finish_reason": reason}
        reply = {"id": new_id("chat"), "created": 0, "model": body["model"]}
        if body.get("stream"):
            chunk = {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            return [reply | chunk]
        return reply | {"object": "chat.completion", "choices": [choice | {"message": message}]}


class ChatRun:
    def __init__(self, requests):
        self.requests = requests

    def bodies(self, lane="main"):
        return [request["body"] for request in self.requests if request["lane"] == lane]

    def tool_results(self, lane="main"):
        """Return what the model was told of each call."""
        messages = self.bodies(lane)[-1]["messages"]
        return [sent["content"] for sent in messages if sent["role"] == "tool"]


def chat(argv, scenario, cwd, env):
    """Run a client that speaks the chat-completions API. It must succeed."""
    report = offline.run(argv, cwd=cwd.absolute(), env=env, model=ChatModel, scenario=scenario)
    assert report["code"] == 0, report["out"] + report["err"]
    return ChatRun(report["requests"])


class Copilot:
    def __init__(self, executable, env):
        self.executable = executable
        self.flags = ["--allow-all-tools", "--allow-all-paths"]
        self.env = env | {
            "COPILOT_HOME": f"{env['HOME']}/.copilot",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{offline.MODEL_URL}/v1",
            "COPILOT_MODEL": "scripted",
        }

    def session(self, scenario, *flags, cwd, prompt="Go on."):
        argv = [self.executable, "-p", prompt, *self.flags, *flags]
        return chat(argv, scenario, Path(cwd), self.env)

    def tool_results(self, scenario, *, plugin, prompt, cwd):
        """Run one session with a plugin, and return what the model was told of each call."""
        return self.session(scenario, "--plugin-dir", plugin, cwd=cwd, prompt=prompt).tool_results()
