import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from detox_spacy.apps.cli.__main__ import app

from ..tiny_moderation import copy_in_language


@pytest.fixture(scope="session")
def program():
    return str(Path(sys.executable).with_name("detox-spans"))


@pytest.fixture(scope="session")
def tiny_spanish_path(tiny_path):
    return copy_in_language(tiny_path, tiny_path.with_name("spanish"), "es")


@pytest.fixture
def cli(tmp_path, monkeypatch, tiny_path):
    """Runs the command in this process, in an empty folder, by default on the tiny pipeline."""
    monkeypatch.chdir(tmp_path)

    def run(command, *args, **options):
        args = [command, "--pipeline", str(tiny_path), *args]
        return CliRunner().invoke(app, args, catch_exceptions=False, **options)

    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        # The browser itself may resolve no name, whatever its defaults.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture
def page(browser):
    """A browser tab that fails the test on a script error or a request to another host."""
    page = browser.new_page()
    errors, urls = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: urls.append(request.url))
    yield page
    page.close()
    assert errors == []
    assert all(url.startswith(("file://", "http://127.0.0.1:")) for url in urls)
