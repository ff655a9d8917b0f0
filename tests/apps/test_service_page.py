"""The page at /, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from detox_spacy import Moderator

from ..tiny_moderation import write_posts
from .serving import OWN, serving_here, wait_for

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
    expect(page.get_by_role("status")).to_have_text(
        "Not checked: it seems to be in Russian, which this server cannot read."
    )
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
    expect(status).to_have_text("This post is too long. Shorten it to 100,000 characters.")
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


def test_thresholds_come_from_the_server_that_gave_the_verdict(tiny_path, page):
    threshold = page.locator("#scores tbody tr").first.locator("td").nth(2)
    with serving_here(Moderator(tiny_path)) as first:
        page.goto(first.url)
        page.get_by_label("Type a post").fill("Thanks")
        expect(threshold).to_have_text("0.50")
    with serving_here(Moderator(tiny_path, thresholds={"toxic": 0.3}), port=first.port):
        page.keyboard.type("!")
        expect(threshold).to_have_text("0.30")


def test_a_hung_server_is_given_up_on_and_can_be_tried_again(server, page):
    status, held = page.get_by_role("status"), []
    page.clock.install()
    page.goto(server.url)
    page.route(f"**{OWN}", lambda route: route.fallback() if held else held.append(route))
    page.get_by_label("Type a post").fill("You idiot")
    # Playwright runs a route's handler only during one of its own calls.
    wait_for(lambda: status.inner_text() == "Checking…" and held)
    page.clock.fast_forward(10_000)
    expect(status).to_have_text("The server did not answer within 10 seconds.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("mark")).to_have_text(["idiot"])
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.get_by_label("Type a post")).to_be_focused()


def test_it_says_why_a_post_is_toxic(page, post):
    causes = page.get_by_role("list", name="Why it is toxic")
    expect(causes).to_contain_text(re.compile(r"Its insult score is [.\d]+, which reaches .* 0.50"))
    post.fill("x" * 60)
    expect(causes).to_have_text("It has a word or phrase that this server blocks.")
    post.fill("Thanks")
    expect(page.get_by_role("status")).to_have_text("Not toxic.")
    expect(causes).to_have_count(0)


def test_a_bar_under_its_line_is_explained_by_the_span_that_reached_it(moderator, page):
    results = ((text, moderator(text)) for text in (post.text for post in write_posts(200, 4)))
    text, score, best = next(
        (text, score, best)
        for text, result in results
        if (score := max(result["scores"].values())) + 0.0002
        < (best := max((span["score"] for span in result["spans"]), default=0))
    )
    with serving_here(moderator.with_policy(thresholds={"toxic": (score + best) / 2})) as server:
        page.goto(server.url)
        page.get_by_label("Type a post").fill(text)
        expect(page.get_by_role("status")).to_contain_text("Toxic")
    expect(page.locator("#causes")).to_contain_text(
        "toxic score is too low alone, but a marked span"
    )
    row = page.locator("#scores tbody tr").first
    shown, threshold = map(float, row.locator("td").all_inner_texts()[1:3])
    assert shown < threshold
    expect(row.locator(".reached")).to_have_count(0)


def test_typing_leaves_the_page_where_it_was_scrolled(page, post):
    page.set_viewport_size({"width": 400, "height": 400})
    page.evaluate("scrollTo(0, 90)")
    page.keyboard.type(", you moron")
    assert page.evaluate("scrollY") == 90
    expect(page.locator("mark").last).to_contain_text("moron")
    assert page.evaluate("scrollY") == 90


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_forced_colours_keep_the_tags_and_the_bars(page, post, scheme):
    page.emulate_media(forced_colors="active", color_scheme=scheme)
    bars = page.locator(".bar")
    full, empty = bars.first.screenshot(), bars.nth(2).screenshot()
    assert full != empty
    mark = page.locator("mark")
    with_tag = mark.screenshot()
    page.add_style_tag(content="mark::after { -webkit-text-fill-color: transparent }")
    assert mark.screenshot() != with_tag


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (413, "This post is too long. Shorten it."),
        (429, "The server is busy."),
        (502, "The server could not check this post."),
    ],
)
def test_a_refusal_is_put_in_plain_words(page, post, status, message):
    page.route(f"**{OWN}", lambda route: route.fulfill(status=status, body="<h1>A proxy's</h1>"))
    post.fill("Thanks")
    expect(page.get_by_role("status")).to_have_text(message)
