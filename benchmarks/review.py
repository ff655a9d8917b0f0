"""How long the review page takes to open and to filter, with 10,000 flagged posts, in Chromium."""

import shutil
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from detox_spacy import Moderator
from detox_spacy.apps.review.queues import Review
from detox_spacy.apps.scanning.records import scan_locally
from detox_spacy.apps.scanning.summary import Summary
from detox_spacy.apps.workers import run_here
from detox_spacy.tables.files import TableFile
from detox_spacy.tables.sources import Source

POSTS = 10_000
# Up to the frame in which the result is drawn.
FILTER = """async (words) => {
  const start = performance.now(), search = document.querySelector("[name=search]");
  search.value = words;
  search.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def write_page(path: Path) -> None:
    source = Source(TableFile(Path("assets/toxic_spans/tsd_trial.csv")), ["text"])
    scanned = list(scan_locally([source], run_here(Moderator(thresholds={"toxic": 0})), "en"))
    review, summary = Review(POSTS, 0.5, {}), Summary()
    for post in islice(cycle(scanned), POSTS):
        review.add(post)
        summary.add(post)
    review.write(path, path, summary, "a benchmark")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_page(path := Path(folder, "review.html"))
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page, start = browser.new_page(), time.perf_counter()
        page.goto(path.as_uri())
        page.get_by_role("listitem").first.wait_for()
        opening = time.perf_counter() - start
        slowest = max(page.evaluate(FILTER, words) for words in ("e", "idiot", "zzz", "", "the"))
        print(f"Opens in {opening:.2f} s, filters in {slowest:.0f} ms")
