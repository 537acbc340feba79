"""Runs several agents at once in threads, in such a way that Ctrl-C ends them all."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from ratchet import process

T = TypeVar("T")

# A signal may be delivered to any thread. This one acts on it only when it next wakes.
_WAKE_SECONDS = 0.2
# Long enough for a job to clear up: ending all again would end its git commands too.
_CLEAR_UP_SECONDS = 2


def run_all(
    jobs: Iterable[Callable[[], T]],
    at_once: int,
    watch: Callable[[T], None] = lambda result: None,
    stopping: Event | None = None,
) -> list[T]:
    """Run the jobs, and return their results in order. `watch` is called as each ends.

    On Ctrl-C or an error, `stopping` is set, so that a job does not go on to start its agent.
    """
    futures: list[Future[T]] = []
    with ThreadPoolExecutor(at_once) as pool:
        try:
            futures += (pool.submit(job) for job in jobs)
            left = set(futures)
            while left:
                done, left = wait(left, _WAKE_SECONDS, FIRST_COMPLETED)
                for future in done:
                    watch(future.result())
        except BaseException:
            if stopping:
                stopping.set()
            left = {future for future in futures if not future.cancel()}
            while left:
                process.end_all()
                left = wait(left, _CLEAR_UP_SECONDS).not_done
            raise
    return [future.result() for future in futures]
