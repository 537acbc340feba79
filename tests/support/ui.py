"""`ratchet ui` as its own process, and requests to it as its page makes them."""

import os
import subprocess
from urllib.parse import urlsplit

import httpx

from tests.support.run import ROOT


class Ui:
    def __init__(self, cwd, *flags, env=None, command=ROOT / "bin" / "ratchet"):
        self._argv = [str(command), "ui", *flags]
        self._cwd = cwd
        self._env = os.environ | (env or {})
        self.start(0)

    def start(self, port):
        self.process = subprocess.Popen(
            [*self._argv, "--port", str(port)],
            cwd=self._cwd,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.stop()
        parts = urlsplit(self.address)
        self.port = parts.port
        self.origin = f"http://{parts.netloc}"
        self.secret = parts.fragment.removeprefix("secret=")

    def stop(self):
        """End it, and return what it printed after its first line."""
        if self.process.stdout.closed:
            return ""
        self.process.terminate()
        try:
            return "".join(self.process.communicate(timeout=30))
        finally:
            self.process.kill()

    def restart(self):
        self.stop()
        self.start(self.port)

    def link(self, path="/"):
        return f"{self.origin}{path}#secret={self.secret}"

    def request(self, method, path, headers=None, **options):
        """Send a request with the page's headers. One that is given as None is left out."""
        usual = {"Authorization": f"Bearer {self.secret}", "Origin": self.origin}
        sent = {name: value for name, value in (usual | (headers or {})).items() if value}
        url = self.origin + path
        # Plain HTTP needs no certificates, and loading them takes longer than the request.
        return httpx.request(method, url, headers=sent, timeout=60, verify=False, **options)

    def get(self, path, /, **query):
        return self.request("GET", path, params=query or None)

    def post(self, path, /, **fields):
        return self.request("POST", path, data=fields)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
