"""Decisions on the review page are never lost, in a real browser."""

import json
import os
import shutil
import signal
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread, Timer

from playwright.sync_api import expect

from .steps import FORMULA, MANY, ROWS, decide, expect_decided, item, load, press, save, texts

KILL = ("3", "I will kill you.", "toxic")
# format_1.html is the page that format 1's release wrote for these.
FORMAT_1_ROWS = [
    ("id", "author", "text"),
    (1, "ann", "Lovely day here."),
    (2, "bob", "You idiot."),
    (3, "bob", "I will kill you."),
    (4, "cy", FORMULA),
    (5, "ann", "Thanks for the private photo!"),
]


def test_decisions_belong_to_posts_and_survive_any_rescan(review, page, tmp_path):
    review()
    decide(page, "kill", "t")
    decide(page, "moron", "f")
    both = [KILL, ("4", f"'{FORMULA}", "fine")]
    review([ROWS[0], (0, "dee", "", "", "I will kill you."), *ROWS[1:]], "--report-posts", "50")
    expect(item(page, "kill")).to_contain_text("dee")
    assert save(page, tmp_path / "decisions.csv") == both

    review(ROWS[:3], "--threshold", "0.9")
    assert save(page, tmp_path / "decisions.csv") == both
    page.get_by_label("Queue").select_option("decided")
    expect(texts(page)).to_have_text(["I will kill you.", FORMULA])

    review([(id, text) for id, *_, text in ROWS])
    expect(texts(page)).to_have_count(1)
    assert save(page, tmp_path / "decisions.csv") == both


def test_another_report_has_the_decisions_about_its_own_posts_only(review, page, tmp_path):
    review()
    press(page, "ttt")
    review([ROWS[0], ROWS[3]], name="other.html")
    assert save(page, tmp_path / "decisions.csv") == [KILL]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget").click()
    expect_decided(page, 0)
    stored = page.evaluate("localStorage['detox-spans decisions']")
    assert ("kill" in stored, "moron" in stored) == (False, True)


def test_clearing_and_undoing_after_a_reload(review, page):
    review()
    decide(page, "kill", "t")
    decide(page, "moron", "f")
    page.reload()
    page.get_by_label("Show").select_option("all")
    item(page, "kill").get_by_role("button", name="Clear").click()
    decide(page, "moron", "c")
    expect_decided(page, 0)
    page.reload()
    for count in (1, 2, 1, 0):
        press(page, "u")
        expect_decided(page, count)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_page_has_its_storage_however_quickly_it_loads(review, page):
    """Chromium's race is lost only now and then, and mostly on a busy machine."""
    review()
    decide(page, "kill", "t")
    for _ in range(15):
        page.reload()
        expect_decided(page, 1)


def test_a_reload_that_overtakes_a_decision_does_not_erase_it(review, browser, page):
    review()
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    [storage] = [process["id"] for process in processes if "StorageService" in process["type"]]
    # As on a busy machine, the process that stores falls behind.
    os.kill(storage, signal.SIGSTOP)
    Timer(1, os.kill, [storage, signal.SIGCONT]).start()
    page.evaluate("for (let i = 0; i < 10; i++) localStorage.backlog = `${i}`.repeat(1e6)")
    press(page, "t")
    for _ in range(2):
        page.reload()
        expect_decided(page, 1)


def test_a_reload_writes_nothing_back(review, page):
    review([("text",), ("You idiot.",), ("You idiot.",)])
    press(page, "t")
    page.add_init_script("written = []; Storage.prototype.setItem = (name) => written.push(name)")
    page.reload()
    expect_decided(page, 2)
    assert page.evaluate("written") == []


def test_two_tabs_on_a_server_keep_each_others_decisions(review, browser, tmp_path):
    review()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_context() as context:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        tabs = [context.new_page(), context.new_page()]
        for tab in tabs:
            tab.goto(f"http://127.0.0.1:{server.server_port}/review.html")
        server.shutdown()
        decide(tabs[0], "kill", "t")
        expect_decided(tabs[1], 1)
        decide(tabs[1], "moron", "f")
        expect_decided(tabs[0], 2)


def test_saved_decisions_are_text_to_a_spreadsheet_and_load_again(review, page, cli, tmp_path):
    review()
    decide(page, "moron", "t")
    page.get_by_label("Queue").select_option("random")
    decide(page, "Lovely", "f")
    rows = save(page, path := tmp_path / "decisions.csv")
    assert rows == [("1", "Lovely\nday\nhere.", "fine"), ("4", f"'{FORMULA}", "toxic")]
    figures = json.loads(cli("evaluate", "decisions.csv", "--json").stdout)
    assert (figures["posts"], figures["chosen"]["recall"]) == (2, 1)

    page.evaluate("localStorage.clear()")
    page.reload()
    decide(page, "moron", "f")
    load(page, path.read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("Loaded 2 decisions from decisions.csv. 1 re")
    assert save(page, path) == rows
    press(page, "u")
    assert save(page, path) == [("4", f"'{FORMULA}", "fine")]


def test_a_file_from_a_spreadsheet_loads_and_a_bad_one_changes_nothing(review, page, tmp_path):
    review()
    for content, cause in [
        (b"text,label\nThanks!,fine\nidiot,maybe", 'Row 3 has the label "maybe"'),
        (b'text,label\nThanks!,fine\n"idiot,toxic', "Row 3 has a quote"),
        (b"text,label\ncaf\xe9,fine", "not UTF-8"),
        (b"", "needs the columns text and label"),
    ]:
        load(page, content)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect_decided(page, 0)
    lines = [
        "Text;Label;id;place",
        "I will kill you.; TOXIC;3E+18;posts.csv, row 4",
        '"Lovely\r\nday\r\nhere.";0;;',
        "Thanks!;;5;",
        "from elsewhere;yes;9;",
        ";;;",
    ]
    load(page, "\r\n".join(lines).encode())
    expect_decided(page, 3)
    expected = [("1", "Lovely\nday\nhere.", "fine"), KILL, ("9", "from elsewhere", "toxic")]
    assert save(page, tmp_path / "decisions.csv") == expected


def test_decisions_in_format_1_are_taken_over(review, page, tmp_path):
    report = Path(shutil.copy(Path(__file__).with_name("format_1.html"), "review.html"))
    # That page does not wait until Chromium's storage is ready, as storage.js does.
    page.add_init_script("URL.createObjectURL(new Blob())")
    page.goto(report.resolve().as_uri())
    page.get_by_label("Queue").select_option("random")
    for text, key in [("kill", "t"), ("moron", "t"), ("Lovely", "f"), ("private", "f")]:
        decide(page, text, key)
    saved = save(page, path := tmp_path / "decisions.csv")
    file = path.read_bytes()

    # Twice before the page is opened, with the rows in another order and few of them listed.
    rows = [FORMAT_1_ROWS[0], *FORMAT_1_ROWS[4:0:-1]]
    review(rows, "--report-posts", "1", page=None)
    review(rows, "--report-posts", "1")
    assert save(page, path) == saved[:3]
    assert "private" not in report.read_text("utf-8")
    expect(page.get_by_role("alert")).to_contain_text("not in this scan: 1")

    page.get_by_label("Queue").select_option("decided")
    decide(page, "kill", "c")
    page.reload()
    expect_decided(page, 2)
    load(page, file)
    expect_decided(page, 4)
    assert save(page, path) == saved


def test_a_later_format_is_left_alone(review, page):
    review()
    page.evaluate("""localStorage["detox-spans decisions"] = '{"version": 3}'""")
    page.reload()
    press(page, "t")
    expect(page.get_by_role("alert")).to_contain_text("a later release")
    assert page.evaluate("localStorage['detox-spans decisions']") == '{"version": 3}'


def test_the_warning_about_storage_stays_in_sight(review, phone, tmp_path):
    review(MANY, page=phone)
    phone.evaluate("""() => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage[size] = "x".repeat(size); } catch {}
      }
    }""")
    phone.get_by_role("listitem").nth(30).get_by_role("button", name="Fine").tap()
    expect(phone.get_by_role("alert")).to_contain_text("storage is full")
    expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert len(save(phone, tmp_path / "decisions.csv")) == 1
    phone.evaluate("localStorage.clear()")
    # A key decides only a post that is in sight.
    phone.get_by_role("listitem").nth(40).focus()
    press(phone, "t")
    expect_decided(phone, 2)
    expect(phone.get_by_role("alert")).not_to_be_visible()
    phone.reload()
    expect_decided(phone, 2)
