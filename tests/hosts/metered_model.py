"""A scripted model that bills each response differently, and keeps the bill with the request."""

import json
import threading

from tests.hosts.codex import ScriptedResponses
from tests.hosts.scripted_model import ScriptedModel


class MeteredModel(ScriptedModel):
    def answer(self, path, raw):
        answer = super().answer(path, raw)
        if not isinstance(answer, list):
            return answer
        body = json.loads(raw)
        n, request = next(each for each in enumerate(self.requests, 1) if each[1]["body"] == body)
        request["usage"] = usage = {
            "input_tokens": n,
            "cache_creation_input_tokens": 7 * n * n,
            "cache_read_input_tokens": 1000 + 13 * n,
            "output_tokens": 50 + n**3,
        }
        # As from the real API, the output is only known when the stream ends.
        answer[0]["message"]["usage"] = usage | {"output_tokens": 1}
        answer[-2]["usage"] = usage
        return answer


class MeteredResponses(ScriptedResponses):
    """The same for Codex. Its subagents ask at the same time as their parent."""

    def __init__(self, scenario):
        super().__init__(scenario)
        self._billing = threading.Lock()

    def answer(self, path, raw):
        with self._billing:
            answer = super().answer(path, raw)
            if answer is None:
                return None
            number = len(self.requests)
            sent, output = 1000 * number + 7, 10 * number + 3
            self.requests[-1]["usage"] = answer[-1]["response"]["usage"] = {
                "input_tokens": sent,
                "input_tokens_details": {"cached_tokens": 100 * number},
                "output_tokens": output,
                "total_tokens": sent + output,
            }
        return answer
