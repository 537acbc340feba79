"""Which adapter takes an item."""

import os
import shutil
from collections import Counter
from collections.abc import Mapping

from ratchet.delivery.herd.limits.waits import AdapterWaits
from ratchet.delivery.herd.settings import HerdSettings, Route
from ratchet.delivery.model import Item


class Router:
    """Chooses adapters for one run, so the next run gives a dropped adapter another chance."""

    def __init__(
        self, settings: HerdSettings, repo: str, last_turns: Mapping[str, int], waits: AdapterWaits
    ) -> None:
        self._waits = waits
        self._settings = settings
        self._repo = repo
        self._last_turns = dict(last_turns)
        self._failures: Counter[str] = Counter()
        self._dropped: set[str] = set()

    def route(self, item: Item) -> Route:
        """Return the route of the first label in the settings that the item has, or the default."""
        routing = self._settings.routing
        labels = (*item.labels, f"priority:{item.priority}")
        return next((to for key, to in routing.labels.items() if key in labels), routing.default)

    def choose(self, item: Item, former: str | None = None) -> str | None:
        """Return the adapter for an item. Begun work stays with `former` while that can run."""
        route = self.route(item)
        usable = [name for name in self._able(item) if not self._waits.seconds_left(name)]
        if not usable:
            return None
        if former in usable:
            return former
        if route.policy == "failover":
            return usable[0]
        chosen = min(usable, key=lambda name: self._last_turns.get(name, 0))
        self._last_turns[chosen] = max(self._last_turns.values(), default=0) + 1
        return chosen

    def wait_for(self, item: Item) -> float:
        """Return how long rate limits hold up every adapter that could take the item, or 0."""
        if not self._waits.current():
            return 0.0
        return min(map(self._waits.seconds_left, self._able(item)), default=0.0)

    def _able(self, item: Item) -> list[str]:
        return [name for name in self.route(item).adapters if not self.obstacle(name)]

    def obstacles(self, item: Item) -> str:
        return self._explain(self.route(item).adapters)

    def exhausted(self) -> str | None:
        """Return why each adapter cannot run, or None if some route has one that can."""
        routes = (self._settings.routing.default, *self._settings.routing.labels.values())
        names = list(dict.fromkeys(name for route in routes for name in route.adapters))
        if all(map(self.obstacle, names)):
            return self._explain(names)
        return None

    def _explain(self, names: list[str]) -> str:
        return "; ".join(f"{name} {self.obstacle(name)}" for name in names)

    def obstacle(self, name: str) -> str | None:
        """Return why an adapter cannot be used, as words to follow its name, or None if it can."""
        adapter = self._settings.adapters[name]
        if name in self._dropped:
            return "keeps failing to launch"
        if name in self._waits.hopeless:
            return "has reached a usage limit that will not lift soon"
        env = {**os.environ, **adapter.env}
        unset = [variable for variable in adapter.requires_env if not env.get(variable)]
        if unset:
            return f"needs {', '.join(unset)} to be set"
        program = adapter.launch[0]
        path = program
        if os.path.dirname(program):
            path = os.path.join(self._repo, program)
        if shutil.which(path, path=env.get("PATH")) is None:
            return f"needs `{program}`, which is not installed or not executable"
        return None

    def launched(self, name: str) -> None:
        self._failures[name] = 0

    def failed(self, name: str) -> bool:
        """Count a worker that never got as far as a claim. True if that drops the adapter."""
        self._failures[name] += 1
        if name in self._dropped or self._failures[name] < self._settings.adapter_failure_threshold:
            return False
        self._dropped.add(name)
        return True
