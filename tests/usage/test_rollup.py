import json
import random
import shutil
from pathlib import Path

import pytest

from ratchet import store
from ratchet.usage import ledger, rollup, sources
from ratchet.usage.sources import Selection
from tests.support import rollout
from tests.support.board import at, claimed, session, sql, start
from tests.support.herd import until
from tests.support.run import hook, ok
from tests.support.transcript import progress, prompt, response, unfinished, usage, write
from tests.usage.reading import report


def roll_up(**options):
    ok("db", "migrate")
    rollup.save(Selection(None, (), since=0), **options)


def rollups():
    return len(sql("SELECT id FROM events WHERE kind = 'usage.rolled_up'"))


def delete_transcripts():
    for host in (".claude", ".codex"):
        shutil.rmtree(Path.home() / host, ignore_errors=True)


@pytest.fixture
def reads(monkeypatch):
    """The number of bytes in each part of a transcript that is read from now on."""
    sizes = []

    def read(part):
        sizes.append(part.size)
        return sources.read(part)

    monkeypatch.setattr("ratchet.usage.workers.read", read)
    return sizes


@pytest.fixture
def task():
    claimed_task = claimed("s", env=at(2))
    write("s", prompt(0), response("a", 1, 1), response("b", 3, 10, tool="Edit"))
    write("s", response("c", 4, 100), agent="x", role="Plan")
    rollout.write("t", rollout.head("t"), rollout.turn(0), rollout.response("d", 1, 1000))
    return claimed_task


def reports(task):
    return [report(task), report("--by", "role"), report("--by", "day", "--all-repos")]


def test_a_hook_keeps_the_figures_for_when_the_transcripts_are_gone(task, state):
    before = reports(task)
    assert [found["tokens"] for found in before] == [110, 1111, 1111]
    hook("Stop", session_id="s", transcript_path=str(write("s")))
    until(lambda: rollups() == 3 and (state / "cache" / "list-prices.json").exists())
    assert reports(task) == before
    delete_transcripts()
    assert reports(task) == before
    assert not (state / "logs" / "errors.log").exists()


def test_the_figures_survive_export_import_and_rebuild(task, scratch, monkeypatch):
    before = reports(task)
    roll_up()
    delete_transcripts()
    log = scratch / "log.jsonl"
    log.write_text(ok("db", "export").out)
    monkeypatch.setenv("RATCHET_HOME", str(scratch / "new state"))
    ok("db", "import", log)
    ok("db", "rebuild")
    ok("db", "verify")
    assert reports(task) == before


def test_a_rollup_is_no_sign_of_life_and_in_no_history(task):
    start("s", env=at(1))

    def seen():
        return session("s"), ok("task", "show", task, "--events").out, ok("repo", "list").out

    before = seen()
    roll_up()
    assert (rollups(), seen()) == (3, before)


def test_usage_writes_nothing_and_reads_only_what_is_new(task, state, reads):
    def files():
        return {path: path.read_bytes() for path in state.rglob("*") if path.is_file()}

    roll_up()
    before = files()
    assert (report()["tokens"], reads) == (1111, [])
    size = write("s").stat().st_size
    gained = write("s", response("e", 5, 10_000)).stat().st_size - size
    assert (report()["tokens"], reads) == (11_111, [gained])
    assert files() == before


def test_a_long_lived_reader_reads_each_line_once(repo, task, reads):
    memory = rollup.ScanMemory()

    def tokens():
        accounts = ledger.of_window(None, 0, iter, memory=memory).accounts
        return sum(used.total for used in accounts.values())

    assert (tokens(), tokens(), len(reads)) == (1111, 1111, 3)
    write("s", response("e", 5, 10_000))
    assert (tokens(), tokens(), len(reads)) == (11_111, 11_111, 4)
    assert reads[-1] < 1000
    roll_up()
    assert (tokens(), len(reads)) == (11_111, 4)


def test_a_growing_transcript_is_rolled_up_only_now_and_then(monkeypatch):
    task = claimed("s")
    names = iter(range(100))

    def is_saved(**options):
        before = rollups()
        write("s", response(next(names), 1, 1))
        roll_up(**options)
        return rollups() > before

    assert [is_saved(), is_saved(), is_saved(ending="s")] == [True, False, True]
    ok("task", "status", task, "review", "--session", "s")
    assert [is_saved(), is_saved()] == [True, False]
    monkeypatch.setenv("RATCHET_NOW", at(24 * 60 + 11)["RATCHET_NOW"])
    assert [is_saved(), is_saved()] == [True, False]


def test_a_response_takes_few_bytes_of_the_log():
    pick = random.Random(0)
    for n in range(500):
        spent = usage(*(pick.randrange(100_000) for _ in range(4)))
        write("s", response(f"{pick.getrandbits(96):x}", n + pick.random(), spent))
    roll_up()
    ((size,),) = sql("SELECT length(data) FROM events WHERE kind = 'usage.rolled_up'")
    assert size / 500 < 60


def test_a_transcript_that_is_rewritten_is_read_again():
    path = write("s", response("a", 1, 1), response("b", 2, 10))
    roll_up()
    path.unlink()
    write("s", response("a", 1, 1), response("c", 3, 100), response("d", 4, 1000))
    assert report()["tokens"] == 1111


def test_a_rollup_that_cannot_be_unpacked_is_named():
    ok("db", "migrate")
    columns = "at, repo, subject, kind, session, data"
    values = at(24 * 60)["RATCHET_NOW"], "", "usage/claude/p/s.jsonl", "usage.rolled_up", "ratchet"
    sql(f"INSERT INTO events ({columns}) VALUES (?, ?, ?, ?, ?, ?)", *values, '{"packed":"x"}')
    assert report("--all-repos", "--since", "30d")["unreadable"] == ["claude/p/s.jsonl"]


class History:
    """Sessions that grow at random, and the number of tokens that their responses really used."""

    def __init__(self, pick):
        self.pick = pick
        self.tokens = 0
        self.minutes = 0
        self.pending = {}  # The bytes that each file has yet to be given.
        self.whole = {}
        self.records = {}  # By session.
        self.codex_total = 0
        self._add(rollout.write("t"), rollout.line(rollout.head("t")))

    def respond(self):
        self.minutes += 1
        name = f"s{self.pick.randrange(3)}"
        if name not in self.records:
            # It is a fork, if there is a session to copy.
            copied = self.pick.choice([[], *self.records.values()])
            self.records[name] = []
            self._claude(name, [prompt(self.minutes), *copied])
        output = self.pick.randrange(2, 1000)
        self.tokens += output + self.minutes
        ids = self.pick.choice([{}, {"requestId": None}])
        message = "gateway" if ids else self.minutes
        final = response(message, self.minutes, usage(self.minutes, output=output), **ids)
        early = response(message, self.minutes, usage(self.minutes, output=1), **ids)
        records = [unfinished(early), final]
        if self.pick.random() < 0.3:
            self._claude(name, [progress(f"x{name}", final)])
            self._claude(name, records[: self.pick.randrange(3)], agent=f"x{name}")
        else:
            self._claude(name, records)

    def respond_in_codex(self):
        self.minutes += 1
        output = self.pick.randrange(1, 1000)
        self.tokens += output
        self.codex_total += output
        line = rollout.line(rollout.count(self.minutes, self.codex_total, output))
        self._add(rollout.write("t"), line * self.pick.randrange(1, 3))

    def flush_some(self):
        """Write a part of what is pending, which most often ends inside a line."""
        path = self.pick.choice(sorted(self.pending))
        self._flush(path, self.pick.randrange(len(self.pending[path]) + 1))

    def flush_all(self):
        for path in self.pending:
            self._flush(path, len(self.pending[path]))

    def _claude(self, name, records, agent=None):
        if not agent:
            self.records[name] += records
        lines = (json.dumps(record | {"sessionId": name}) + "\n" for record in records)
        self._add(write(name, agent=agent), "".join(lines).encode())

    def _add(self, path, data):
        self.pending[path] = self.pending.get(path, b"") + data
        self.whole[path] = self.whole.get(path, b"") + data

    def _flush(self, path, size):
        with path.open("ab") as file:
            file.write(self.pending[path][:size])
        self.pending[path] = self.pending[path][size:]


@pytest.mark.parametrize("seed", range(8))
def test_any_interleaving_gives_the_totals_of_one_full_read(seed, monkeypatch):
    monkeypatch.setattr(rollup, "_INTERVAL_SECONDS", 0)
    ok("db", "migrate")
    pick = random.Random(seed)
    history = History(pick)
    everything = Selection(None, (), since=0)
    append, delayed = rollup._append, []

    def accounts():
        found = ledger.of_window(None, 0, iter)
        return found.accounts, found.damage.skipped, found.damage.partial

    def start_a_rollup():
        """It reads now, and writes at some later step."""
        with monkeypatch.context() as patched:
            patched.setattr(rollup, "_append", delayed.append)
            rollup.save(everything)

    def finish_a_rollup():
        if delayed:
            append(delayed.pop(pick.randrange(len(delayed))))

    def delete_one():
        """A session that is resumed after this starts its file afresh."""
        history.flush_all()
        rollup.save(everything)
        path = pick.choice(sorted(history.pending))
        if path.name != "rollout-t.jsonl":
            path.unlink()
        assert sum(used.total for used in accounts()[0].values()) == history.tokens

    steps = [history.respond, history.respond_in_codex, history.flush_some]
    steps += [start_a_rollup, finish_a_rollup, delete_one]
    for step in pick.choices(steps, weights=[6, 2, 10, 3, 3, 1], k=80):
        step()
    history.flush_all()
    with_tails = accounts()
    rollup.save(everything)
    while delayed:
        finish_a_rollup()
    delete_transcripts()
    from_the_log = accounts()

    Path(store.path()).unlink()
    for path, data in history.whole.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    assert with_tails == from_the_log == accounts()
    assert sum(used.total for used in from_the_log[0].values()) == history.tokens
