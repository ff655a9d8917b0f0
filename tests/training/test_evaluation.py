from ast import literal_eval
from html.parser import HTMLParser

import pytest
import srsly

from detox_spacy.apps.workflow.evaluation import evaluate
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.posts import Post

MARKUP = "<script>alert(1)</script> & {{ 7 * 7 }}"
POSTS = [
    Post("You are an idiot.", [(11, 16)]),
    Post("What an idiot.", [(5, 13)]),
    Post("Thanks for the photo.", []),
    Post(MARKUP, [(26, 27)]),
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.marks, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")

    def handle_data(self, data):
        self.text += data
        if self.tags[-1:] == ["mark"]:
            self.marks.append(data)


@pytest.fixture(scope="module")
def output(tmp_path_factory, tiny_path):
    folder = tmp_path_factory.mktemp("evaluation")
    write_corpus(POSTS, folder / "test.spacy")
    evaluate(str(tiny_path), folder / "test.spacy", folder, folder / "test.json")
    return folder


def test_the_metrics_agree_with_spacys_and_with_arithmetic(output):
    metrics = srsly.read_json(output / "test.json")
    table = metrics["tables"]["Character F1"]
    f1 = {name: row["F1"] for name, row in table.items()}
    assert f1["all"]["value"] == pytest.approx((1 + 10 / 13 + 1 + 0) / 4)
    assert f1["all"]["value"] == pytest.approx(metrics["spans_toxic_f"])
    assert f1["all"]["low"] < f1["all"]["value"] < f1["all"]["high"]
    assert (table["with a gold span"]["posts"], f1["without one"]["value"]) == (3, 1)
    curve = {point["threshold"]: point["f1"] for point in metrics["f1_by_threshold"]}
    assert curve[metrics["threshold"]] == pytest.approx(f1["all"]["value"])


def test_the_submission_is_in_semevals_format(output):
    lines = (output / "spans-pred.txt").read_text().splitlines()
    rows = [tuple(map(literal_eval, line.split("\t"))) for line in lines]
    assert rows == [(0, [*range(11, 16)]), (1, [*range(8, 13)]), (2, []), (3, [])]


def test_the_report_lists_the_worst_posts_first_and_as_text(output):
    page = Page((output / "report.html").read_text("utf-8"))
    assert page.marks == ["&", "an idiot", "idiot"]
    assert MARKUP in page.text
    assert "script" not in page.tags
    assert page.tags.count("circle") == 19
