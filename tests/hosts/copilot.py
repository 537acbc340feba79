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
        (block,) = self.next_turn(body, "main" if body.get("tools") else "side")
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


class Copilot:
    def __init__(self, executable, env):
        self.executable = executable
        self.env = env | {
            "COPILOT_HOME": f"{env['HOME']}/.copilot",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{offline.MODEL_URL}/v1",
            "COPILOT_MODEL": "scripted",
        }

    def tool_results(self, scenario, *, plugin, prompt, cwd):
        """Run one session with a plugin, and return what the model was told of each call."""
        flags = ["--allow-all-tools", "--allow-all-paths", "--plugin-dir", plugin]
        report = offline.run(
            [self.executable, "-p", prompt, *flags],
            cwd=Path(cwd).absolute(),
            env=self.env,
            model=ChatModel,
            scenario=scenario,
        )
        assert report["code"] == 0, report["out"] + report["err"]
        bodies = [request["body"] for request in report["requests"] if request["lane"] == "main"]
        return [sent["content"] for sent in bodies[-1]["messages"] if sent["role"] == "tool"]
