"""Steps that the review page's tests share."""

import csv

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
MANY = [("id", "text"), *((i, f"idiot {i}") for i in range(130))]


def texts(page):
    return page.locator("li .text")


def item(page, text):
    return page.get_by_role("listitem").filter(has_text=text)


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def decide(page, text, key):
    item(page, text).focus()
    page.keyboard.press(key)


def expect_decided(page, count):
    expect(page.get_by_role("status")).to_contain_text(f", {count} decided in all")


def save(page, path):
    """Saves the decisions there, and returns each one's id, text and label."""
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save").click()
    assert saving.value.suggested_filename == "decisions.csv"
    saving.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted((row["id"], row["text"], row["label"]) for row in csv.DictReader(file))


def load(page, content):
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Load").click()
    choosing.value.set_files({"name": "decisions.csv", "mimeType": "text/csv", "buffer": content})
