import shutil

import pytest

from tests.support.ui import Ui

# Looked up before a test's scratch environment replaces PATH.
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture
def ui(repo):
    """A running `ratchet ui`, started in `repo`."""
    with Ui(repo.path, "--no-open") as running:
        yield running


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    home = str(tmp_path_factory.mktemp("browser"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=["--disable-gpu", "--disable-quic"],
            env={"HOME": home, "PATH": "/usr/bin:/bin"},
        )


@pytest.fixture
def page(browser):
    """A tab. A script error, a breach of the content policy or an outside request is a failure."""
    problems = []

    def check_message(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def check_request(request):
        if not request.url.startswith("http://127.0.0.1:"):
            problems.append(request.url)

    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.on("weberror", lambda raised: problems.append(str(raised.error)))
    context.on("console", check_message)
    context.on("request", check_request)
    yield context.new_page()
    context.close()
    assert problems == []
