"""Exports in the shapes that platforms give them, with model-written posts."""

import gzip
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from detox_spacy.tables import excel, files, json_documents
from detox_spacy.tables.files import zstd
from detox_spacy.tables.rows import TableError
from detox_spacy.tables.sources import open_sources, survey


def comment(text):
    return {"id": "c", "snippet": {"textDisplay": "<b>", "textOriginal": text, "likeCount": 0}}


DISCORD = {
    "guild": {"id": "1", "name": "Ours"},
    "channel": {"id": "2", "topic": None},
    "messages": [
        {
            "id": "3",
            "content": "one",
            "author": {"name": "a"},
            "embeds": [{"footer": {"text": "x"}}],
        },
        {"id": "4", "content": "two", "author": {"name": "b"}, "embeds": []},
    ],
    "messageCount": 2,
}
SLACK = [
    {"type": "message", "text": "one", "ts": "1.2", "blocks": [{"elements": [{"text": "one"}]}]},
    {"type": "message", "text": "two", "attachments": [{"text": "x"}], "root": {"text": "one"}},
]
CHAT = {
    "name": "Ours",
    "messages": [
        {"id": 1, "text": "one", "text_entities": [{"type": "plain", "text": "one"}]},
        {"id": 2, "text": ["t", {"type": "bold", "text": "wo"}]},
    ],
}
THREAD = {"snippet": {"topLevelComment": comment("one")}, "replies": {"comments": [comment("two")]}}
DOCUMENTS = {
    "Discord": DISCORD,
    "Slack": SLACK,
    "Telegram chat": CHAT,
    "Telegram account": {"about": "x", "chats": {"list": [CHAT, {"messages": []}]}},
    "YouTube comments": {"kind": "x", "items": [comment("one"), comment("two")]},
    "YouTube threads": {"items": [THREAD]},
    "nested replies": [{"body": "one", "replies": [{"body": "two", "replies": []}]}],
    "an envelope": {"message": "ok", "data": [{"message": "one"}, {"message": "two"}]},
    "a wrapper": [{"comment": {"text": "one"}}, {"comment": {"text": "two"}}],
    "keyed by id": {"7": {"text": "one"}, "8": {"text": "two"}},
}


def read(path, *columns, encoding="utf-8"):
    with open_sources([path], columns, encoding, None) as (source,):
        survey([source])
        return [(source.try_post(row), row) for row in source.rows()]


def posts(path, *columns, **options):
    return [post for post, _ in read(path, *columns, **options)]


def save(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("document", DOCUMENTS.values(), ids=DOCUMENTS)
def test_records_are_found_wherever_an_export_keeps_them(tmp_path, document):
    assert posts(save(tmp_path, "a.json", json.dumps(document, indent=1))) == ["one", "two"]


def test_a_dotted_path_in_every_nested_format(tmp_path):
    records = [comment("one"), comment("two")]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    save(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)))
    save(tmp_path, "a.json", json.dumps({"items": [THREAD]}).encode("utf-8-sig"))
    save(tmp_path, "a.csv", "id,snippet.textOriginal\n1,one\n2,two")
    for path in tmp_path.iterdir():
        assert posts(path, "Snippet.textOriginal") == ["one", "two"], path


def test_a_record_keeps_its_numbers_and_one_without_the_field_is_reported(tmp_path):
    path = save(tmp_path, "a.json", '[{"text": "one", "n": [1.5, 99999999999999999999]}, {"a": 1}]')
    (_, first), (post, second) = read(path)
    assert first.cells["n"] == [1.5, 10**20 - 1]
    assert (post, second.place) == (None, f"{path}, record 2")


def long_window(data):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


PACKED = {
    "RC_2026-01.zst": long_window(b'{"body": "one"}\n') + long_window(b'{"body": "two"}\n'),
    "a.CSV.gz": gzip.compress(b"id;text\r\n1;one\r\n2;two"),
    "a.json.gz": gzip.compress(json.dumps(SLACK).encode()),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_is_read_whole_or_refused(tmp_path, name):
    assert posts(save(tmp_path, name, PACKED[name])) == ["one", "two"]
    with pytest.raises(TableError, match="cut short or damaged"):
        posts(save(tmp_path, name, PACKED[name][:-6]))


def test_a_workbook_with_a_title_and_several_sheets(tmp_path, monkeypatch):
    workbook = Workbook()
    workbook.active.append(["Notes on this export"])
    rows = {"March": [["Export"], [], ["When", "Text"], [datetime(2026, 3, 1), "a\nb"], [], [1, 7]]}
    for title, cells in {**rows, "April": [["text"], ["c", "beyond"]]}.items():
        sheet = workbook.create_sheet(title)
        for row in cells:
            sheet.append(row)
    workbook.save(path := tmp_path / "a.xlsx")
    (_, first), (_, second), (_, third) = read(path)
    assert first.cells == {"When": "2026-03-01 00:00:00", "Text": "a\nb"}
    assert (second.place, second.cells["Text"]) == (f"{path}, sheet March, row 6", "7")
    assert list(third.cells.values()) == ["c", "beyond"]
    monkeypatch.setattr(excel, "_MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TableError, match=r"unpacks to .* the limit is 1,000"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "id,type,msg\n1,post,one\n2,comment,two\nx,comment,y", ["one", "two", "y"]),
        ("a.csv", 'id,msg\n1,"one\ncomment\nx"\n2,two', ["one\ncomment\nx", "two"]),
        ("a.csv", 'id, type, msg\n1, comment,"one"\n2, comment, two', ["one", "two"]),
        ("a.csv", "Export, March\nid,text\n1,one", ["one"]),
        ("a.csv", "Channel,general\n\nid,text\n1,one", ["one"]),
        ("a.csv", "Comments\nid,text\n1,one", ["one"]),
        ("a.tsv", 'id\ttext\n1\t"one\n2\ttwo\n\n3\tthree"\n', ['"one', "two", 'three"']),
        ("a.tsv", 'id\ttext\n1\t"one\nline"\n2\ttwo\n', ["one\nline", "two"]),
        pytest.param("a.csv", f"id,text\n1,{'a' * 1_100_000}\n2,two", [None, "two"], id="huge"),
    ],
)
def test_no_row_is_lost(tmp_path, name, content, expected):
    assert posts(save(tmp_path, name, content)) == expected


@pytest.mark.parametrize(
    ("name", "content", "columns", "cause"),
    [
        ("a.csv", "who,kind,says\na,post,one\nb,comment,two", (), "which column.*says"),
        ("a.csv", "who,kind,says\na,post,one\nb,comment,two", ("comment",), "no header"),
        ("a.csv", "Who are you?,What is it?\n1,comment\n2,x", (), "which column"),
        ("a.csv", "idiot\nhello there", (), "is 'idiot' a heading or a post"),
        ("a.csv", "Nice post\nhello there", (), "a heading or a post"),
        ("a.csv", "id,text\n1,one".encode("utf-16"), (), "--encoding utf-16\\."),
        ("a.csv", "id,text\n1,one".encode("utf-16-be"), ("text",), "--encoding utf-16-be"),
        ("a.json", "[]".encode("utf-16"), (), "--encoding utf-16"),
        ("a.json", '[{"text": "one"}, {"te', (), "cannot be read as JSON"),
        ("a.json", '[{"a": 1, "b": 2}]', ("text",), "no record has.*'a', 'b'"),
        ("a.json", '[{"text": "a", "body": "b"}]', (), "which column"),
        pytest.param("a.json", "[" * 100_000, (), "nested more than", id="deep"),
        ("a.xlsx.gz", "", (), "Unpack it first"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(tmp_path, name, content, columns, cause):
    with pytest.raises(TableError, match=cause):
        read(save(tmp_path, name, content), *columns)


def test_columns_of_one_name_are_all_kept(tmp_path):
    table = pa.table([[1], ["one"], [2], [3]], names=["a", "text", "a", "a (3)"])
    pq.write_table(table, tmp_path / "a.parquet")
    save(tmp_path, "a.csv", "a,text,a,a (3)\n1,one,2,3")
    for name in ("a.jsonl", "a.json"):
        save(tmp_path, name, '{"a": 1, "text": "one", "a": 2, "a (3)": 3}')
    for path in tmp_path.iterdir():
        ((_, row),) = read(path)
        assert list(map(str, row.cells.values())) == ["1", "one", "2", "3"], path
    ((post, row),) = read(save(tmp_path, "a.json", '[{"text": "one", "text": "two"}]'))
    assert (post, row.problem) == (None, "it has more than one column 'text'.")


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.json.gz"])
def test_a_record_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    for module in (files, json_documents):
        monkeypatch.setattr(module, "MAX_RECORD_LENGTH", 100_000)
    with pytest.raises(TableError, match="limit of 100,000"):
        read(save(tmp_path, name, gzip.compress(b'{"text": "%s"}' % (b"a" * 300_000))))
