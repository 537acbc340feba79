"""`ratchet ui` with 10,000 tasks and a 5,000-line diff. Exits 1 if a budget is missed.

The first page's weight and the idle figures need chromium on PATH, and Linux's /proc.
"""

import os
import shutil
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.board_speed import grow_board
from benchmarks.harness import FLOOR, Job, report, scratch
from tests.support.repo import Repo
from tests.support.run import ROOT
from tests.support.ui import Ui

TASKS, DIFF_FILES, FILE_LINES = 10_000, 20, 250
ROUNDS, IDLE_SECONDS = 7, 6
PAGE_BUDGET_MS, DIFF_BUDGET_MS, WEIGHT_BUDGET_KB = 200, 1000, 300
# Each address with words that it must show, because a page that gives up early is quick.
PAGES = {
    "inbox": ("/", "T-0001"),
    "board": ("/board", "See all 4,999"),
    "board, searched": ("/board?q=parser&tag=area-3", "See all 500"),
    "board, last page": ("/board?status=ready&page=250", "Page 250 of 250"),
    "task": ("/task/T-0003", "Port module 3 "),
    "activity": ("/activity", "Checkpoint 1"),
    "usage": ("/usage", "No usage"),
}
DIFF_PAGE = ("/task/T-0001", "+5,000")

Row = list[str]


def command(repo: Repo, *args: str) -> Job:
    return Job([ROOT / "bin" / "ratchet", *args], cwd=repo.path, env={"RATCHET_SESSION_ID": "a"})


def prepare(folder: Path) -> Repo:
    """Make a big board whose first task is in review with a big change."""
    repo = Repo.create(folder / "project")
    grow_board(repo, range(1, TASKS + 1))
    command(repo, "checkpoint", "save").seconds()
    command(repo, "task", "claim", "1").seconds()
    for file in range(DIFF_FILES):
        lines = [f'rate_{file}_{n} = convert("item", {n})\n' for n in range(FILE_LINES)]
        repo.write(f"rates_{file}.py", "".join(lines))
    command(repo, "task", "status", "1", "review").seconds()
    return repo


def row(name: str, figure: float, unit: str, budget: float | None = None) -> Row:
    if budget is None:
        return [name, f"{figure:.3g} {unit}", "", ""]
    return [name, f"{figure:.0f} {unit}", str(budget), "holds" if figure <= budget else "MISSED"]


def answer_ms(ui: Ui, path: str, expected: str) -> float:
    """Return the median time to a page's last byte, after one request to warm the server."""
    times = []
    for _ in range(1 + ROUNDS):
        response = ui.get(path)
        if response.status_code != 200 or expected not in response.text:
            raise SystemExit(f"{path} did not show {expected!r}: {response.text[-600:]}")
        times.append(response.elapsed.total_seconds() * 1000)
    return statistics.median(times[1:])


def visit(page: Page, ui: Ui, path: str) -> float:
    """Open a page afresh, and return the milliseconds until its heading shows."""
    page.goto("about:blank")
    started = time.perf_counter()
    page.goto(ui.link(path))
    page.wait_for_selector("h1")
    return (time.perf_counter() - started) * 1000


def first_page_kb(page: Page, ui: Ui) -> float:
    visit(page, ui, "/")
    sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    return float(sum(sizes)) / 1000


def cpu_seconds(pid: int) -> float:
    """Return the processor time of a process and of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def idle_percent(page: Page, ui: Ui, path: str) -> float:
    visit(page, ui, path)
    page.wait_for_timeout(2500)  # The board loads some facts after it shows.
    before = cpu_seconds(ui.process.pid)
    page.wait_for_timeout(IDLE_SECONDS * 1000)
    return 100 * (cpu_seconds(ui.process.pid) - before) / IDLE_SECONDS


def writer_ratio(page: Page, ui: Ui, repo: Repo) -> float:
    """Return the time of `task note` with the inbox open, over its time with no page open."""
    note = command(repo, "task", "note", "3", "Still going")
    watched, alone = [], []
    for _ in range(3):
        page.goto("about:blank")
        alone += [note.seconds() for _ in range(ROUNDS)]
        visit(page, ui, "/")
        watched += [note.seconds() for _ in range(ROUNDS)]
    return statistics.median(watched) / statistics.median(alone)


def in_browser(chromium: str, ui: Ui, repo: Repo) -> list[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page()
        rows = [row("first page", first_page_kb(page, ui), "KB", WEIGHT_BUDGET_KB)]
        shown = statistics.median(visit(page, ui, DIFF_PAGE[0]) for _ in range(3))
        rows.append(row("5,000-line diff, on screen", shown / 1000, "s"))
        for name in ("inbox", "board", "activity"):
            rows.append(
                row(f"server, idle {name}", idle_percent(page, ui, PAGES[name][0]), "% CPU")
            )
        rows.append(row("a writer, with a page open", writer_ratio(page, ui, repo), "times"))
    return rows


def main() -> int:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with scratch() as folder:
        repo = prepare(folder)
        floor = statistics.median(FLOOR.seconds() for _ in range(ROUNDS))
        print(f"floor {floor * 1000:.1f} ms; {os.cpu_count()} cores; load {os.getloadavg()[0]:.1f}")
        with Ui(repo.path, "--no-open") as ui:
            rows = [
                row(name, answer_ms(ui, *asked), "ms", PAGE_BUDGET_MS)
                for name, asked in PAGES.items()
            ]
            rows.append(row("5,000-line diff", answer_ms(ui, *DIFF_PAGE), "ms", DIFF_BUDGET_MS))
            if chromium and sys.platform == "linux":
                rows += in_browser(chromium, ui, repo)
            else:
                print("Not measured, for want of chromium or /proc: weight, idle cost, a writer.")
    report(["", "measured", "budget", ""], rows)
    return any(each[-1] == "MISSED" for each in rows)


if __name__ == "__main__":
    sys.exit(main())
