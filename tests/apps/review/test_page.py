"""The review page, in a real browser."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from detox_spacy.apps.review.queues import Review
from detox_spacy.apps.scanning.records import Scanned
from detox_spacy.apps.scanning.summary import Summary
from detox_spacy.tables.sources import open_sources

from .steps import FORMULA, MANY, MARKUP, ROWS, decide, expect_decided, item, press, save, texts


def test_it_lists_flagged_posts_as_text_with_their_details(review, page):
    scanned = review()
    assert set(texts(page).all_text_contents()) == {MARKUP, "I will kill you.", FORMULA}
    expect(page.locator("img")).to_have_count(0)
    post = item(page, "onerror")
    details = ["bob", "Monday", "id 2", "posts.csv, row 3", "javascript:alert(1)"]
    expect(post.locator(".details > *")).to_have_text([re.compile(r"toxic, insult \d"), *details])
    expect(page.locator("head meta[name=generator]")).to_have_attribute("content", "detox-spans")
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
    press(page, "jf")
    expect(texts(page)).to_have_text([first, third])
    expect(page.get_by_role("status")).to_have_text(
        "2 shown, 2 left in this queue, 1 decided in all"
    )
    page.keyboard.press("u")
    expect(page.locator("li:focus .text")).to_have_text(second)
    press(page, "kt")
    page.get_by_label("Show").select_option("decided")
    expect(texts(page)).to_have_text([first])
    expect(page.get_by_role("button", pressed=True)).to_have_text("Toxic")


def test_a_double_click_or_tap_decides_one_post(review, page, phone):
    review(MANY)
    page.get_by_role("button", name="Toxic").first.dblclick(delay=30)
    expect_decided(page, 1)

    phone.goto(page.url)
    (button := phone.get_by_role("button", name="Fine").nth(5)).scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    expect_decided(phone, 1)
    phone.get_by_role("button", name="Fine").nth(5).tap()
    expect_decided(phone, 2)


def test_keys_decide_only_a_post_on_the_screen_and_leave_menus_alone(review, page, tmp_path):
    review(MANY)
    page.mouse.wheel(0, 2000)
    expect(texts(page).first).not_to_be_in_viewport()
    expect(current := page.locator("li[aria-current] .text")).to_be_in_viewport(ratio=1)
    text = current.text_content()
    press(page, "t")
    assert [row[1] for row in save(page, tmp_path / "decisions.csv")] == [text]

    page.set_viewport_size({"width": 800, "height": 300})
    page.get_by_label("Queue").select_option("random")
    page.get_by_label("Queue").focus()
    page.evaluate("scrollTo(0, 0)")
    press(page, "f")
    expect_decided(page, 1)
    expect(current).to_be_in_viewport(ratio=1)

    page.set_viewport_size({"width": 800, "height": 900})
    page.get_by_label("Queue").focus()
    expect(current).to_be_in_viewport(ratio=1)
    press(page, "f")
    expect_decided(page, 2)
    expect(page.get_by_label("Queue")).to_have_value("random")


def test_search_covers_every_queue_and_finds_a_row(review, page):
    review([*MANY, (130, "lovely soup")])
    page.get_by_label("Search").fill("Lovely  soup")
    expect(page.get_by_role("status")).to_contain_text("1 shown of 1 found in all queues")
    expect(page.get_by_text("Search covers the 131 posts on this page")).to_be_visible()
    decide(page, "soup", "f")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Fine")
    page.get_by_label("Search").fill("Row 12")
    expect(texts(page)).to_have_text(["idiot 10"])


def write_result(path, text, **result):
    """A page for one post with this result, at a threshold of 0.8."""
    (path.parent / "posts.txt").write_text(text)
    with open_sources([path.parent / "posts.txt"], (), "utf-8", None) as (source,):
        outcome = {"toxic": True, "masked": text, **result}
        scanned = Scanned(source, next(source.rows()), outcome)
        review, summary = Review(10, 0.8, {}), Summary()
        review.add(scanned)
        summary.add(scanned)
        review.write(path, path, summary, "posts")
    return path.as_uri()


def test_a_post_shows_the_score_and_the_type_of_the_word_that_flagged_it(page, tmp_path):
    span = {"start": 4, "end": 9, "text": "idiot", "label": "insult", "score": 0.91}
    result = {"reasons": ["toxic"], "scores": {"toxic": 0.62, "insult": 0.3}, "spans": [span]}
    page.goto(write_result(tmp_path / "review.html", "you idiot", **result))
    page.get_by_label("Reason").select_option("insult")
    page.get_by_label("Lowest score").fill("0.8")
    expect(page.locator(".score")).to_have_text(["0.91"])
    expect(page.locator(".details")).to_contain_text("word 0.91, whole post 0.62")


def test_a_long_post_shows_its_marks_on_a_phone_and_opens(review, phone, tmp_path):
    (tmp_path / "words.txt").write_text("idiot\nmoron")
    calm = "thanks for the photo ,\n" * 40
    post = f"{calm}you idiot {calm}moron {calm}"
    review([("id", "text"), (1, post)], "--block", "words.txt", page=phone)
    texts(phone).scroll_into_view_if_needed()
    for word in ("idiot", "moron"):
        expect(phone.locator("mark", has_text=word)).to_be_in_viewport(ratio=1)
    expect(phone.locator(".gap")).to_have_count(3)
    phone.get_by_role("button", name="Show the whole post").tap()
    assert texts(phone).text_content() == post
    assert texts(phone).evaluate("text => text.scrollHeight <= text.clientHeight + 1")


def test_rows_that_were_not_judged_can_be_read_and_decided(cli, page, tmp_path):
    long = json.dumps({"id": 3, "text": "idiot " * 170_000})
    lines = ['{"id": 1, "text": "idiot"}', '{"text": "you moron', long, '{"id": 4, "note": "hi"}']
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    assert cli("scan", "posts.jsonl", "--report", "review.html").exit_code == 3
    page.goto((tmp_path / "review.html").as_uri())
    page.get_by_label("Queue").select_option(label="Not judged (3)")
    expect(texts(page)).to_contain_text(["you moron", "idiot idiot", '"note": "hi"'])
    expect(page.locator(".cause")).to_contain_text(["JSON", "1,020,000 characters", "'text'"])
    decide(page, "moron", "t")
    path = tmp_path / "decisions.csv"
    assert save(page, path) == [("", lines[1], "toxic")]
    with path.open(encoding="utf-8-sig") as file:
        assert "JSON" in next(csv.DictReader(file))["unjudged"]


def test_it_says_which_flagged_posts_it_lacks_and_reaches_all_that_it_has(review, page):
    review(MANY, "--report-posts", "120")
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
    awkward = ["a" * 3000, "\u202eשלום " * 40, "z" + "\u0301\u0323" * 500, "day\n" * 300]
    review([("author", "text"), *((text, f"idiot {text}") for text in awkward)], "--threshold", "0")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    boxes = [post.bounding_box() for post in page.get_by_role("listitem").all()]
    assert len(boxes) == 4
    assert max(box["height"] for box in boxes) < 550
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
