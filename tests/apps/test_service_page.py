"""The page at /, in a real browser."""

import pytest
from playwright.sync_api import expect

from detox_spacy import Moderator

from .serving import OWN, serving_here

KEY = "sécret€"
# Whatever reaches past the window, or past the cell that holds it.
OVERFLOWING = """[...document.querySelectorAll("html, p, td, th")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.outerHTML)"""
LINES = """(cells) => cells.map((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
})"""


@pytest.fixture(scope="module")
def moderator(tiny_path):
    return Moderator(tiny_path, thresholds={"threat": 0.3}, block=["x" * 60])


@pytest.fixture(scope="module")
def server(moderator):
    with serving_here(moderator) as server:
        yield server


@pytest.fixture
def post(server, page):
    """The box, with a toxic post and its result."""
    page.goto(server.url)
    box = page.get_by_label("Type a post")
    box.fill("You idiot")
    expect(page.locator("mark")).to_have_text(["idiot"])
    return box


def test_by_keyboard_alone(server, page):
    page.goto(server.url)
    expect(page.get_by_label("Type a post")).to_be_focused()
    page.keyboard.type("😀 <b>hi</b> 👩‍👩‍👧 what an idiot")
    expect(page.locator("#marked")).to_have_text("😀 <b>hi</b> 👩‍👩‍👧 what an idiot")
    expect(page.locator("mark")).to_have_text(["idiot"])
    expect(page.get_by_role("status")).to_have_text("Toxic, with 1 span.")
    expect(page.locator("#spans td").nth(1)).to_have_text("insult")
    page.keyboard.press("Control+A")
    page.keyboard.type("Thanks")
    expect(page.get_by_role("status")).to_have_text("Not toxic.")
    page.keyboard.press("Control+A")
    page.keyboard.press("Delete")
    expect(page.get_by_role("status")).to_be_empty()


def test_it_says_in_which_language_a_post_was_read_or_that_it_was_not(page, post):
    expect(page.locator("#language")).to_have_text("Read in English.")
    post.fill("Ты тупой идиот, я тебя убью")
    expect(page.get_by_role("status")).to_contain_text("Not read: the post is in ru")
    expect(page.locator("#result")).to_be_hidden()


def test_a_result_never_stands_beside_another_text(page, post):
    status, result, held = page.get_by_role("status"), page.locator("#result"), []
    page.route(f"**{OWN}", lambda route: held.append(route))
    with page.expect_request(f"**{OWN}"):
        post.fill("Thanks")
        assert (status.inner_text(), result.is_visible()) == ("Checking…", False)
    expect(result).to_be_hidden()
    held[0].abort()
    expect(status).to_contain_text("did not answer")
    expect(result).to_be_hidden()
    page.unroute(f"**{OWN}")
    post.fill("hello " * 17_000)
    expect(status).to_contain_text("the limit is 100,000")
    expect(result).to_be_hidden()


def test_back_brings_the_result_with_the_text(server, page, post):
    page.goto(f"{server.url}/healthz")
    page.go_back()
    expect(post).to_have_value("You idiot")
    expect(page.locator("mark")).to_have_text(["idiot"])


def test_it_says_whether_the_key_is_missing_or_wrong(moderator, page):
    with serving_here(moderator, key=KEY) as server:
        page.goto(server.url)
        page.get_by_label("Type a post").fill("You idiot")
        expect(page.get_by_role("status")).to_contain_text(
            "needs a key. Type it in the API key box"
        )
        page.keyboard.press("Tab")
        expect(page.get_by_label("API key")).to_be_focused()
        page.keyboard.type(KEY[:-1])
        expect(page.get_by_role("status")).to_contain_text("That key is wrong")
        page.keyboard.type(KEY[-1])
        expect(page.locator("mark")).to_have_text(["idiot"])


def test_awkward_text_fits_a_phone(page, post):
    stacked = "e" + "\u0301" * 80
    post.fill(f"مرحبا {'x' * 60} {stacked} {'w' * 200} \u202e elves are vermin")
    expect(page.locator("mark").first).to_have_text("x" * 60)
    for width in (320, 412):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(OVERFLOWING) == []
        numbers = page.locator("#scores td:nth-child(2), #spans td:nth-child(3)")
        assert set(numbers.evaluate_all(LINES)) == {1}
    expect(page.locator("#marked")).to_have_css("direction", "rtl")
    expect(page.locator("#marked")).to_have_css("overflow", "hidden")


def test_scores_show_their_thresholds_in_either_theme(page, post):
    for label, threshold in {"toxic": "0.50", "threat": "0.30", "sexual": "none"}.items():
        row = page.locator("#scores tr").filter(has=page.get_by_text(label, exact=True))
        expect(row.locator("td").nth(2)).to_have_text(threshold)
    for scheme, paper in {"light": "rgb(255, 255, 255)", "dark": "rgb(23, 24, 26)"}.items():
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", paper)
