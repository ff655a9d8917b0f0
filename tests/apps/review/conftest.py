import csv
import json

import pytest

from .steps import ROWS


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    yield page
    page.close()


@pytest.fixture
def review(cli, tmp_path, page):
    """Scans these rows, and opens the review page from file://. It returns the scan's output."""

    def review(rows=ROWS, *options, name="review.html", page=page):
        with (tmp_path / "posts.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        done = cli("scan", "posts.csv", "--report", name, *options)
        if page:
            page.goto((tmp_path / name).as_uri())
        return [json.loads(line) for line in done.stdout.splitlines()]

    return review
