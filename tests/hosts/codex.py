"""The real Codex, in a scratch home, talking to a scripted model."""

import json
import sys
from pathlib import Path

from tests.hosts import offline
from tests.hosts.claude import Run, strings
from tests.hosts.scripted_model import ScriptedModel, new_id
from tests.support.run import ROOT

_PROVIDER = {
    "name": '"scripted"',
    "base_url": f'"{offline.MODEL_URL}/v1"',
    "env_key": '"SCRIPTED_KEY"',
    "wire_api": '"responses"',
    "request_max_retries": 0,
    "stream_max_retries": 0,
}
_USAGE = {"input_tokens": 10, "output_tokens": 50, "total_tokens": 60}


def shell(command, **options):
    return _script("exec_command", {"cmd": command, **options})


def patch(*lines):
    return _script("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"]))


def _script(tool, argument):
    """The default model calls its tools from JavaScript."""
    return javascript(f"text(await tools.{tool}({json.dumps(argument)}))")


def javascript(code):
    return {"type": "custom_tool_call", "name": "exec", "call_id": new_id("call"), "input": code}


def collaboration(name, **arguments):
    """A call of one of the tools that start and await subagents."""
    call = {"type": "function_call", "namespace": "collaboration", "call_id": new_id("call")}
    return call | {"name": name, "arguments": json.dumps(arguments)}


class ScriptedResponses(ScriptedModel):
    """The Responses API. A turn is a string, or what `shell` or `patch` returns."""

    def answer(self, path, raw):
        if path != "/v1/responses":
            return None
        response = {"id": new_id("resp")}
        items = map(_item, self.next_turn(json.loads(raw)))
        return [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": response | {"usage": _USAGE}},
        ]


def _item(scripted):
    if not isinstance(scripted, str):
        return scripted
    content = [{"type": "output_text", "text": scripted}]
    return {"type": "message", "role": "assistant", "id": new_id("msg"), "content": content}


class CodexRun(Run):
    def tool_results(self):
        items = self.lane()[-1]["input"]
        outputs = (item["output"] for item in items if item["type"] == "custom_tool_call_output")
        return ["\n".join(strings(output)) for output in outputs]

    def last_request(self):
        return "\n".join(strings(self.lane()[-1]))


class Codex:
    def __init__(self, executable, env):
        self.executable = executable
        self.config = Path(env["HOME"]) / "codex home"
        self.config.mkdir()
        self.env = env | {"SHELL": "/bin/bash", "CODEX_HOME": self.config, "SCRIPTED_KEY": "dummy"}

    def run(self, *argv, cwd=".", scenario=()):
        """Any program, in the client's environment and with no network."""
        options = {"env": self.env, "model": ScriptedResponses, "scenario": scenario}
        return CodexRun(**offline.run(list(argv), cwd=Path(cwd).absolute(), **options))

    def __call__(self, *args, **options):
        """Run the client, which must succeed."""
        run = self.run(self.executable, *args, **options)
        assert run.code == 0, run.out + run.err
        return run

    def session(self, scenario=(), *flags, prompt="Go on.", sandbox="danger-full-access"):
        """One headless session. By default no sandbox stops a call: only a hook does."""
        provider = [f"-cmodel_providers.scripted.{key}={value}" for key, value in _PROVIDER.items()]
        settings = ['-cmodel_provider="scripted"', *provider, "-s", sandbox]
        return self("exec", *settings, *flags, prompt, scenario=scenario)

    def on_path(self):
        """The environment of a program that starts the client itself, as `codex`."""
        provider = "\n".join(f"{key} = {value}" for key, value in _PROVIDER.items())
        settings = f'model_provider = "scripted"\n[model_providers.scripted]\n{provider}\n'
        # Only the environment can carry the model's address, which is not known yet.
        wrapper = self.config / "bin" / "codex"
        wrapper.parent.mkdir(exist_ok=True)
        wrapper.write_text(
            '#!/bin/sh\nprintf %s "$SETTINGS" >"$CODEX_HOME/config.toml"\n'
            f"exec '{self.executable}' \"$@\"\n"
        )
        wrapper.chmod(0o755)
        return self.env | {"PATH": f"{wrapper.parent}:{self.env['PATH']}", "SETTINGS": settings}

    def approve_hooks(self):
        """Record in the scratch config what approving ratchet's hooks under /hooks records."""
        program = (
            f"import json, sys; sys.path.append({str(ROOT)!r})\n"
            "from ratchet.setup.doctor.codex_host import listed_hooks\n"
            "print(json.dumps(listed_hooks(sys.argv[1])))"
        )
        listed = json.loads(self.run(sys.executable, "-c", program, self.executable).out)
        with (self.config / "config.toml").open("a") as config:
            for hook in listed:
                config.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
                definition, _, content = hook["currentHash"].partition("/")
                config.write(f'trusted_hash = "{definition}"\n')
                if content:  # A plugin's approval also covers its folder.
                    config.write(f'trusted_content_hash = "{content}"\n')
