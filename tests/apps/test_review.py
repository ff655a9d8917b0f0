"""The review page, in a real browser."""

import csv
import json

import pytest
from playwright.sync_api import expect

MARKUP = "😀 <img src=x onerror=alert(1)></script> you idiot"
FORMULA = '=1+1, "moron"'
ROWS = [
    ("ID", "Author", "created_utc", "url", "text"),
    (1, "ann", 1767225600, "https://example.com/1", "Lovely\nday\nhere."),
    (2, "bob", "Monday", "javascript:alert(1)", MARKUP),
    (3, "bob", "", "", "I will kill you."),
    (4, "<b>cy</b>", "", "", FORMULA),
    (5, "ann", "", "", "Thanks!"),
    (6, "ann", "", "", ""),
]


@pytest.fixture
def review(cli, tmp_path, page):
    """Scans these rows, and opens the page. It returns the scan's output."""

    def review(rows=ROWS, *options, name="review.html"):
        with (tmp_path / "posts.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        done = cli("scan", "posts.csv", "--report", name, *options)
        page.goto((tmp_path / name).as_uri())
        return [json.loads(line) for line in done.stdout.splitlines()]

    return review


def texts(page):
    return page.locator("li .text")


def item(page, text):
    return page.get_by_role("listitem").filter(has_text=text)


def test_it_lists_flagged_posts_as_text_with_their_details(review, page):
    scanned = review()
    assert set(texts(page).all_text_contents()) == {MARKUP, "I will kill you.", FORMULA}
    expect(page.locator("img")).to_have_count(0)
    post = item(page, "onerror")
    details = ["toxic, insult", "bob", "Monday", "id 2", "posts.csv, row 3", "javascript:alert(1)"]
    expect(post.locator(".details > *")).to_have_text(details)
    expect(post.get_by_role("link")).to_have_count(0)
    expect(post.locator("mark")).to_have_text(["idiot"])
    assert float(post.locator(".score").text_content()) == scanned[1]["scores"]["toxic"]

    page.get_by_label("Queue").select_option("random")
    expect(texts(page)).to_have_count(5)
    expect(item(page, "Lovely")).to_contain_text("not flaggedann2026-01-01 00:00:00 UTC")
    expect(page.get_by_role("link")).to_have_attribute("href", "https://example.com/1")


def test_filters_search_and_authors(review, page):
    review(ROWS, "--threshold", "0.4")
    expect(page.get_by_role("img")).to_contain_text("threshold 0.4")
    page.get_by_label("Reason").select_option("threat")
    expect(texts(page)).to_have_text(["I will kill you."])
    page.get_by_label("Reason").select_option("")
    expect(page.locator("#authors button")).to_have_text(["bob 2", "<b>cy</b> 1"])
    page.get_by_role("button", name="bob").click()
    expect(texts(page)).to_have_count(2)
    page.get_by_role("button", name="bob").click()
    page.keyboard.press("/")
    page.keyboard.type("YOU idiot")
    expect(texts(page)).to_have_text([MARKUP])
    expect(page.get_by_role("status")).to_contain_text("0 decided")
    page.get_by_label("Search").fill("")
    page.get_by_label("Queue").select_option("near")
    page.get_by_label("Highest score").fill("0.4")
    expect(texts(page)).to_have_count(2)
    page.get_by_label("Lowest score").fill("0.39")
    expect(page.get_by_text("No post is left here")).to_be_visible()


def test_deciding_by_keyboard_with_undo(review, page):
    review()
    first, second, third = texts(page).all_text_contents()
    for key in "jf":
        page.keyboard.press(key)
    expect(texts(page)).to_have_text([first, third])
    expect(page.get_by_role("status")).to_have_text(
        "2 shown, 2 left in this queue, 1 decided in all"
    )
    page.keyboard.press("u")
    expect(page.locator("li:focus .text")).to_have_text(second)
    for key in "kt":
        page.keyboard.press(key)
    page.get_by_label("Show").select_option("decided")
    expect(texts(page)).to_have_text([first])
    expect(page.get_by_role("button", pressed=True)).to_have_text("Toxic")


def test_decisions_survive_a_reload_and_belong_to_one_report(review, page):
    review()
    item(page, "kill").get_by_role("button", name="Toxic").click()
    page.reload()
    expect(texts(page)).to_have_count(2)
    review(name="other.html")
    expect(texts(page)).to_have_count(3)
    review(ROWS[:-2])
    expect(texts(page)).to_have_count(3)
    review()
    expect(texts(page)).to_have_count(2)


def test_saved_decisions_are_text_to_a_spreadsheet_and_labels_to_evaluate(
    review, page, cli, tmp_path
):
    review()
    item(page, "moron").get_by_role("button", name="Toxic").click()
    page.get_by_label("Queue").select_option("random")
    item(page, "Lovely").get_by_role("button", name="Fine").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save").click()
    saving.value.save_as(path := tmp_path / saving.value.suggested_filename)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["text"], row["label"]) for row in csv.DictReader(file)]
    assert rows == [("1", "Lovely\nday\nhere.", "fine"), ("4", f"'{FORMULA}", "toxic")]
    figures = json.loads(cli("evaluate", "decisions.csv", "--json").stdout)
    assert (figures["posts"], figures["chosen"]["recall"]) == (2, 1)


def test_it_says_which_flagged_posts_it_lacks_and_reaches_all_that_it_has(review, page):
    review([("n", "text"), *((i, f"idiot {i}") for i in range(130))], "--report-posts", "120")
    expect(page.get_by_text("do not reach the other 10")).to_be_visible()
    expect(texts(page)).to_have_count(50)
    for _ in range(2):
        page.get_by_role("button", name="Show more").click()
    expect(texts(page)).to_have_count(120)


def test_named_columns_replace_the_usual_ones(review, page, cli):
    review([("Wer", "author", "text"), ("ann", "bob", "idiot")], "--author-column", "wer")
    expect(page.locator("#authors button")).to_have_text(["ann 1"])
    assert "No row has 'wen'" in cli("scan", "posts.csv", "--author-column", "wen").stderr


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (1000, "light")])
def test_awkward_posts_stay_inside_the_page(review, page, width, scheme):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    awkward = ["a" * 3000, "\u202eשלום " * 40, "z" + "\u0301\u0323" * 500, "line\n" * 300]
    review([("author", "text"), *((text, f"idiot {text}") for text in awkward)], "--threshold", "0")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    boxes = [post.bounding_box() for post in page.get_by_role("listitem").all()]
    assert len(boxes) == 4
    assert max(box["height"] for box in boxes) < 550
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
