"""Run any host's client against a scripted model, with nothing reachable but loopback.

`run` starts this module again in a new network namespace (Linux only). There it serves the model,
runs the client, and reports back as JSON.
"""

import fcntl
import json
import os
import pkgutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from ratchet import process

MODEL_URL = "{model_url}"
"""In an argument or a variable, this stands for the scripted model's address."""

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 0x1


def unshare():
    return ["unshare", "--net", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]


def run(argv, *, cwd, env, model, scenario):
    """The client's exit code, both streams and its requests. `env` is its whole environment."""
    job = {
        "argv": argv,
        "cwd": cwd,
        "env": env,
        "model": f"{model.__module__}:{model.__name__}",
        "scenario": scenario,
    }
    report = subprocess.run(
        [*unshare(), sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[2],
        input=json.dumps(job, default=str),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(report.stdout)


def _serve_and_run(job):
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    with pkgutil.resolve_name(job["model"])(job["scenario"]) as model:
        result = process.run(
            [word.replace(MODEL_URL, model.url) for word in job["argv"]],
            cwd=job["cwd"],
            env={name: value.replace(MODEL_URL, model.url) for name, value in job["env"].items()},
            timeout=240,
        )
    return {
        "code": result.exit_code,
        "out": result.text,
        "err": result.stderr.decode(errors="replace"),
        "requests": model.requests,
    }


if __name__ == "__main__":
    json.dump(_serve_and_run(json.load(sys.stdin)), sys.stdout)
