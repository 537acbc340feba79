"""What a herd says at its start about an adapter whose cost it may not be able to count."""

import msgspec
import pytest

from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.limits import spend_count
from ratchet.delivery.herd.limits.run_limits import RunLimits
from ratchet.delivery.herd.settings import HerdSettings


@pytest.mark.parametrize(
    ("flags", "extra", "unpriced"),
    [
        ([], {}, "home-made"),
        (["-m", "other"], {}, "other"),
        (["--model=gpt-5"], {}, None),
        (["-m", "{model}"], {"model": "gpt-5"}, None),
        ([], {"usage": {"costUsd": r"cost: (\S+)"}}, None),
        (["--profile", "p"], {}, None),
        (["-c", "model=gpt-5"], {}, None),
        ([], {"env": {"CODEX_HOME": "/elsewhere"}}, None),
    ],
)
def test_the_price_of_the_model_that_codex_will_use_is_checked_first(
    local, scratch, monkeypatch, flags, extra, unpriced
):
    monkeypatch.setenv("CODEX_HOME", str(scratch))
    (scratch / "config.toml").write_text('model = "home-made"')
    adapter = {"launch": ["codex", "exec", *flags, "{prompt}"], **extra}
    document = {"adapters": {"mine": adapter}, "routing": {"default": {"adapters": ["mine"]}}}
    settings = msgspec.convert(document, HerdSettings)
    journal = HerdJournal(local.backend.caller)
    said = " ".join(spend_count.opening_lines(journal, settings, RunLimits(5, None)))
    if unpriced:
        assert f"The cost of mine is unknown, because {unpriced} has no price." in said
    else:
        assert "no price" not in said
