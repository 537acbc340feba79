"""How long the review page takes with a 5,000-line diff that it has not drawn before.

python -m benchmarks.review_page
"""

import itertools
import sys
from contextlib import chdir

from benchmarks.harness import Job, floors, report, scratch
from tests.support.repo import Repo
from tests.support.review import PAGE, attribute, in_review
from tests.support.run import ROOT
from tests.support.ui import Ui

LINES = 5000
BUDGET = 100  # About a second.
_FETCH = """import http.client, sys
port, path, secret = sys.stdin.read().split()
server = http.client.HTTPConnection("127.0.0.1", int(port))
server.request("GET", path, headers={"Authorization": f"Bearer {secret}"})
answer = server.getresponse()
sys.exit(answer.status != 200 or b"diff-" not in answer.read())"""


def main() -> int:
    sources = sorted((ROOT / "ratchet" / "board").rglob("*.py"))
    code = [line for path in sources for line in path.read_text().splitlines(keepends=True)]
    edits = itertools.count()
    with scratch() as root:
        repo = Repo.create(root / "home" / "app")
        with chdir(repo.path):
            work = in_review({})
        with Ui(repo.path, "--no-open") as ui:

            def fetch(file_count: int, *, unfold: bool = False) -> Job:
                work.git("clean", "-fq")
                size = LINES // file_count
                for n in range(file_count):
                    lines = [f"# edit {next(edits)}\n", *code[n * size + 1 : (n + 1) * size]]
                    work.write(f"part{n}.py", "".join(lines))
                path = attribute(ui.get(PAGE), "data-source") if unfold else PAGE
                asked = f"{ui.port} {path} {ui.secret}".encode()
                return Job([sys.executable, "-IS", "-c", _FETCH], stdin=asked)

            jobs = {
                "the page, with 25 files": lambda: fetch(25),
                "the page, with one file": lambda: fetch(1),
                "unfolding that file": lambda: fetch(1, unfold=True),
            }
            ratios = floors(jobs, rounds=5)
    rows = [[name, f"{ratio:.0f}", str(BUDGET)] for name, ratio in ratios.items()]
    report(["Request", "Python starts", "Budget"], rows)
    return max(ratios.values()) > BUDGET


if __name__ == "__main__":
    sys.exit(main())
