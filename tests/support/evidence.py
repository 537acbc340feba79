"""Short ways to record evidence through the command line."""

import json

from tests.support.run import ok

# It fails if app.py is broken, as a test of that file must.
READS_APP = "git grep -q --untracked -e = -e def -- '*app.py'"
EXACT = {
    "testedSeam": "cli",
    "shipSeam": "cli",
    "seamMatch": "exact",
    "independentFromBuilderMethod": True,
}


def record(*words, **fields):
    return ok(*words, json.dumps(fields), "--json").json


def artifact(path="app.py", **fields):
    return record("artifact", "add", path=path, **fields)


def defect(summary="It breaks", **fields):
    return record("defect", "add", summary=summary, **fields)


def verify(target="app.py", command=READS_APP):
    return ok("evolve", "verify", target, "--test", command, "--json").json["id"]


def keep_args(*runs, target="app.py", seam=EXACT, checks=(), **fields):
    proof = {"runs": runs, "manualChecks": checks}
    verdict = {"target": target, "verdict": "KEEP", "verification": proof, "seam": seam, **fields}
    return "evolve", "log", "append", json.dumps(verdict)


def keep(*runs, **options):
    return ok(*keep_args(*runs, **options), "--json").json
