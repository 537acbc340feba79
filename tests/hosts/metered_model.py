"""A scripted model that bills each response differently, and keeps the bill with the request."""

import json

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
