"""`ratchet scan` on 100,000 lines, which must take under 10 seconds.

Run: python -m benchmarks.scan_speed
"""

import itertools
import json
import time
from pathlib import Path

from benchmarks.harness import Job, report, scratch
from tests.support.repo import Repo
from tests.support.run import ROOT

LINES = 100_000
BUDGET_SECONDS = 10

TYPESCRIPT = """\
// Loads one order, with its items.
export async function loadOrder(id: string, options: Options = {}): Promise<Order> {
  const response = await fetch(`${options.base}/orders/${id}`, { method: "GET" });
  if (!response.ok) {
    throw new Error("no such order: " + id);
  }
  const items = (await response.json()).items.filter((item: Item) => item.count > 0);
  return { id, items, total: items.reduce((sum, item) => sum + item.price, 0) };
}

"""
GO = """\
// LoadOrder reads one order from disk.
func LoadOrder(dir string, id int) (*Order, error) {
	data, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("%d.json", id)))
	if err != nil {
		return nil, fmt.Errorf("order %d: %w", id, err)
	}
	order := &Order{ID: id}
	return order, json.Unmarshal(data, order)
}

"""


def repo_of(path: Path, suffix: str, sources: list[str]) -> Repo:
    repo = Repo.create(path)
    lines = 0
    for number, source in enumerate(itertools.cycle(sources)):
        repo.write(f"src/part{number % 20}/file{number}.{suffix}", source)
        if (lines := lines + source.count("\n")) >= LINES:
            break
    repo.commit()
    return repo


def main() -> None:
    corpora = {
        "Python (ratchet's own)": (
            "py",
            [p.read_text() for p in sorted(ROOT.glob("ratchet/**/*.py"))],
        ),
        "TypeScript (generated)": ("ts", [TYPESCRIPT * 20]),
        "Go (generated)": ("go", [GO * 20]),
    }
    rows, slowest = [], 0.0
    with scratch() as root:
        for name, (suffix, sources) in corpora.items():
            repo = repo_of(root / suffix, suffix, sources)
            started = time.perf_counter()
            done = Job([ROOT / "bin" / "ratchet", "scan", "--json"], cwd=repo.path).run()
            seconds = time.perf_counter() - started
            slowest = max(slowest, seconds)
            rows.append((name, f"{json.loads(done.stdout)['lines']:,}", f"{seconds:.1f}"))
    report(("code", "lines", "seconds"), rows)
    if slowest >= BUDGET_SECONDS:
        raise SystemExit(f"Over the budget of {BUDGET_SECONDS} seconds.")


if __name__ == "__main__":
    main()
