"""A bare MCP client, so that tests see the server's wire and not an SDK's reading of it."""

import itertools
import json
import os
import select
import subprocess
import uuid

from tests.support.run import ROOT

MODERN = "2026-07-28"
_CLIENT = {"name": "test", "version": "1"}


def envelope(version=MODERN):
    """What each request carries in the revision that has no handshake."""
    return {
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    }


class Client:
    """One server process."""

    def __init__(self, *flags, version="2025-11-25", env=None, program=ROOT / "bin/ratchet-mcp"):
        self._ids = itertools.count(1)
        self._meta = envelope() if version == MODERN else {}
        self._process = subprocess.Popen(
            [str(word) for word in (program, *flags)],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        if version == MODERN:
            self.greeting = self.ask("server/discover")["result"]
        else:
            self.greeting = self.initialize(version)["result"]
            self.send(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        rest, _ = self._process.communicate(timeout=60)
        assert (self._process.returncode, rest) == (0, "")

    def send(self, line):
        print(line, file=self._process.stdin, flush=True)

    def ask(self, method, /, meta=None, **params):
        if meta := self._meta if meta is None else meta:
            params["_meta"] = meta
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        self.send(json.dumps(request))
        assert select.select([self._process.stdout], [], [], 240)[0], "the server did not answer"
        return json.loads(self._process.stdout.readline())

    def initialize(self, version):
        hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": _CLIENT}
        return self.ask("initialize", meta={}, **hello)

    def tools(self):
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def call(self, tool, /, meta=None, **arguments):
        """The tool's result or refusal; or the protocol's error, which has a `code`."""
        reply = self.ask("tools/call", meta, name=tool, arguments=arguments)
        if "error" in reply:
            return reply["error"]
        data = reply["result"]["structuredContent"]
        assert json.loads(reply["result"]["content"][0]["text"]) == data
        assert reply["result"]["isError"] == ("error" in data)
        return data

    def open(self, path):
        return Workspace(self, self.call("workspace.open", path=str(path)))


class Workspace:
    """An open repo, which keeps up with the revisions as a careful client would."""

    def __init__(self, client, opened):
        self.client = client
        self.opened = opened
        self.handle = opened["workspaceHandle"]
        self.seen = dict(opened)

    def call(self, tool, /, **arguments):
        return self.client.call(tool, workspaceHandle=self.handle, **arguments)

    def envelope(self, tool):
        """The operation's id, and the revisions that this tool compares."""
        which = "ledger" if tool == "ledger.update" else "state"
        expected = {f"expected{which.title()}{k}": self.seen[which + k] for k in ("Rev", "Gen")}
        return {"operationId": uuid.uuid4().hex, **expected}

    def write(self, tool, /, **arguments):
        result = self.call(tool, **self.envelope(tool) | arguments)
        self.seen |= result
        return result

    def read(self, name):
        reply = self.client.ask("resources/read", uri=f"torque://workspace/{self.handle}/{name}")
        return reply.get("error") or json.loads(reply["result"]["contents"][0]["text"])
