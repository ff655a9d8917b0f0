"""JSON of no known platform, and JSON that is broken."""

import json
import tracemalloc
from io import StringIO
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detox_spacy.apps.review.details import read_details
from detox_spacy.tables import json_values
from detox_spacy.tables.reading import read_table
from detox_spacy.tables.rows import TableError

from .tables import posts, read, save, unread

ONE, TWO = {"text": "one"}, {"text": "two"}
SHAPES = {
    "replies": [{"body": "one", "replies": [{"body": "two", "replies": []}]}],
    "replies of another name": {"posts": [{"text": "one", "thread": {"all": [{"body": "two"}]}}]},
    "replies under a wrapper": [{"post": ONE, "replies": [{"post": TWO}]}],
    "replies inside a wrapper": [{"id": 1, "data": {**ONE, "replies": [TWO]}}],
    "one post": {**ONE, "comments": [TWO]},
    "a page": {"message": "ok", "data": [{"message": "one"}, {"message": "two"}]},
    "pages": [{"items": []}, {"items": [ONE]}, {"items": [TWO]}, {"items": []}],
    "keyed by id": {"7": ONE, "8": TWO},
    "strings": ["one", "two"],
    "listed strings": [{**ONE, "comments": ["two"], "children": ["c12"], "tags": ["x"]}],
    "parts": [{**ONE, "tags": [ONE]}, {"text": ["t", {"type": "b", "text": "wo"}]}],
    "details": [{**ONE, "userName": "Ann van Lee", "date": "Sun Mar 1 10:00 UTC"}, TWO],
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_records_are_found_wherever_they_are(tmp_path, shape, indent, name):
    path = save(tmp_path, name, json.dumps(shape, indent=indent))
    assert (posts(path), unread(path)) == (["one", "two"], {})


def test_a_row_keeps_its_fields_but_not_its_replies(tmp_path):
    line = {"id": 1, "post": {**ONE, "author": "ann"}, "replies": [TWO], "tags": ["x"]}
    (_, first), (_, second) = read(path := save(tmp_path, "a.jsonl", f"\n{json.dumps(line)}"))
    assert (list(first.cells), read_details(first, {})["author"]) == (["id", "post", "tags"], "ann")
    assert (first.place, second.place) == (f"{path}, line 2", f"{path}, line 2, record 2")


def test_an_object_without_text_among_records_gives_a_row(tmp_path):
    records = [{"id": 1}, ONE, {"text": None}, {"text": 7}, {"id": 2, "replies": []}]
    path = save(tmp_path, "a.json", json.dumps({"users": [{"id": 9}], "log": records}))
    assert posts(path) == [None, "one", "", None, None]


def test_a_reply_that_repeats_a_word_of_its_post_is_a_row(tmp_path):
    thread = [{"text": "one fool", "replies": [ONE], "responses": [{"id": 2, "text": "fool"}]}]
    assert posts(save(tmp_path, "a.json", json.dumps(thread))) == ["one fool", "one", "fool"]


def test_a_deleted_post_keeps_its_row_and_its_replies(tmp_path):
    thread = [{"id": 1, "text": None, "replies": [TWO]}]
    assert posts(save(tmp_path, "a.json", json.dumps(thread))) == ["", "two"]


def test_other_prose_is_named_with_its_path(tmp_path):
    post = {**ONE, "title": "Fool", "poll": {"options": ["a b"]}, "name": "You are a big fool"}
    export = {"about": "你是一个大笨蛋", "threads": {"20260301": [post]}}
    assert list(unread(save(tmp_path, "a.json", json.dumps(export)))) == [
        "about",
        "threads.*[].title",
        "threads.*[].poll.options[]",
        "threads.*[].name",
    ]


KEYS = st.sampled_from(["text", "body", "message", "title", "replies", "data", "x", "y"])
TREES = st.recursive(
    st.sampled_from([..., None, 1]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(st.dictionaries(KEYS, TREES), st.sampled_from(["a.json", "a.jsonl"]))
def test_no_prose_is_passed_over_in_silence(tmp_path_factory, tree, name):
    written = {}

    def fill(value, path):
        if isinstance(value, dict):
            return {key: fill(item, f"{path}.{key}") for key, item in value.items()}
        if isinstance(value, list):
            return [fill(item, f"{path}[]") for item in value]
        if value is ...:
            written[value := f"some words ({len(written)})"] = path.removeprefix(".")
        return value

    path = save(tmp_path_factory.getbasetemp(), name, json.dumps(fill(tree, "")))
    try:
        scored, named = str(posts(path)), unread(path)
    except TableError as error:
        scored, named = str(error), written.values()
        assert "which column" in scored
    assert [text for text in written if text not in scored and written[text] not in named] == []


@pytest.mark.parametrize("content", ["[]", "{}", '{"log": [], "v": "1"}', '{"meta": {"count": 0}}'])
def test_an_empty_export_is_no_error(tmp_path, content):
    assert read(save(tmp_path, "a.json", content)) == []


@pytest.mark.parametrize(
    ("name", "content", "listed"),
    [
        ("a.json", '{"log": [{"said": "fool", "tags": []}]}', "said"),
        ("a.json", '{"error": "ratelimited"}', "error"),
        ("a.jsonl", '{"a": {"said": "you fool"}}', "a.said"),
    ],
)
def test_a_file_with_no_usual_name_asks_for_one(tmp_path, name, content, listed):
    with pytest.raises(TableError, match=f"which column.*'{listed}'"):
        read(save(tmp_path, name, content))


def test_a_span_in_a_labelled_row_is_no_row(tmp_path):
    row = {"text": "You fool", "spans": [{"start": 4, "end": 7, "text": "foo"}]}
    rows = read_table(save(tmp_path, "a.jsonl", json.dumps(row)), ["text", "spans"])
    assert [found.cells for found in rows] == [row]


@pytest.mark.parametrize("form", ["[%s]", "%s\n%s"])
def test_what_python_and_telegram_write_is_taken(tmp_path, form):
    record = '{"text": "a\\x01\t\\\\x02", "n": NaN}'
    assert posts(save(tmp_path, "a.json", form.replace("%s", record)))[-1] == "a\x01\t\\x02"


def nest(depth):
    return '{"text": "one", "replies": [' * depth + "]}" * depth


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("depth", [101, 5000])
def test_a_line_that_is_nested_too_deep_spoils_no_other(tmp_path, name, depth):
    rows = read(save(tmp_path, name, "\n".join([nest(99), nest(depth), "{oops", nest(1)])))
    assert [post for post, _ in rows] == ["one"] * 99 + [None, None, "one"]
    assert rows[99][1].problem == "it is nested more than 200 deep."
    assert rows[100][1].problem.endswith("at column 2).")


@pytest.mark.parametrize("window", [8, 1000])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n {"text": "one"},\n {"text": oops}\n]', r"line 3, column 11: .*Expecting value"),
        ('[\n {"text": "one"}\n {"text": "two"}\n]', r"line 3, column 2: .*Expecting ','"),
        ('[{"text": "one"}, {"text": "a\\qb"}]', r"line 1, column 30: .*Invalid \\escape"),
        ('[\n {"text": "one"},', r"line 2, column 18: .*ends too soon"),
        ('[\n {"text": "%s"}]' % ("a" * 9000), r"line 2, column 11: .*limit of 2,000"),
    ],
    ids=range(5),
)
def test_an_error_gives_its_place(tmp_path, monkeypatch, window, content, cause):
    monkeypatch.setattr(json_values, "WINDOW", window)
    monkeypatch.setattr(json_values, "MAX_RECORD_LENGTH", 2000)
    with pytest.raises(TableError, match=f"a.json, {cause}"):
        read(save(tmp_path, "a.json", content))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@settings(max_examples=50)
@given(st.lists(VALUES, max_size=3), st.integers(1, 30), st.sampled_from([None, 2]))
def test_any_window_gives_the_same_values(values, window, indent):
    def gather(value):
        if not isinstance(value, json_values.Long):
            return value
        if value.is_array:
            return list(map(gather, value.items()))
        return {key: gather(member) for key, member in value.members()}

    stream = StringIO(" ".join(json.dumps(value, indent=indent) for value in values))
    with patch.object(json_values, "WINDOW", window):
        assert list(map(gather, json_values.Document("a.json", stream).values())) == values


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_long_document_is_read_in_flat_memory(tmp_path, monkeypatch, is_keyed):
    monkeypatch.setattr(json_values, "WINDOW", 10_000)
    records = {str(n): {"text": "a" * 400} for n in range(10_000)}
    export = {"log": records if is_keyed else list(records.values())}
    path = save(tmp_path, "a.json", json.dumps(export))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_table(path, ["text"])) == len(records)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()
