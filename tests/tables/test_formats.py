"""What the formats have in common, and workbooks."""

import gzip
import json
import re
from datetime import datetime
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook

from detox_spacy.tables import excel, files
from detox_spacy.tables.files import zstd
from detox_spacy.tables.rows import TableError

from .tables import posts, read, save, unread


def comment(text):
    return {"id": "c", "snippet": {"textDisplay": "<b>", "textOriginal": text, "likeCount": 0}}


THREAD = {"snippet": {"topLevelComment": comment("one")}, "replies": {"comments": [comment("two")]}}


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
    "a.json.gz": gzip.compress(b'[{"text": "one"}, {"text": "two"}]'),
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


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.jsonl.gz", '{"text": "one"}\n{"text": "%s"}\n{"text": "two"}'),
        ("a.csv.gz", "text\r\none\r\n%s\r\ntwo"),
        ("a.txt.gz", "one\n%s\ntwo"),
    ],
)
def test_a_line_past_the_limit_spoils_only_its_row(tmp_path, monkeypatch, name, lines):
    monkeypatch.setattr(files, "MAX_RECORD_LENGTH", 10_000)
    rows = read(save(tmp_path, name, gzip.compress((lines % ("a" * 35_000)).encode())))
    assert [post for post, _ in rows] == ["one", None, "two"]
    assert rows[1][1].problem == "it passes the limit of 10,000 characters."
    assert rows[2][1].place.endswith("line 4" if "csv" in name else "line 3")


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl", "a.txt"])
def test_an_empty_file_has_no_rows(tmp_path, name):
    assert read(save(tmp_path, name, "\ufeff\r\n")) == []


def save_workbook(path, sheets):
    workbook = Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_each_sheet_has_its_own_column_and_one_without_is_named(tmp_path):
    sheets = {
        "May": [["id", "text"], [1, "one"]],
        "June": [["Comment", "id"], ["two", 2]],
        "More": [[3, "what a fool"], [4, "agreed"]],
        "Totals": [["month", "count"], ["May", 1]],
    }
    path = save_workbook(tmp_path / "a.xlsx", sheets)
    assert (posts(path), unread(path)) == (["one", "two"], {"the sheet More": "what a fool"})
    assert read(save_workbook(path, {})) == []


@pytest.mark.parametrize(
    ("formula", "saved", "post"),
    [
        ("what a fool", "><f>%s</f><v/>", "=what a fool"),
        ("-what a fool", ' t="e"><f>%s</f><v>#NAME?</v>', "=-what a fool"),
        ("fool", "><f>%s</f><v>0</v>", "=fool"),
        ("SUM(B1:B2)", "><f>%s</f><v>0</v>", "0"),
        ("TRIM(B1)", ' t="str"><f>%s</f><v>what a fool</v>', "what a fool"),
        ("TRIM(B1)", ' t="str"><f>%s</f><v></v>', ""),
    ],
)
def test_a_formula_gives_its_result_or_else_its_text(tmp_path, formula, saved, post):
    rows = [["text", "id"], ["one", 1], [], ["=X", 2], ["=two", 3]]
    with (
        ZipFile(save_workbook(tmp_path / "draft.xlsx", {"Posts": rows})) as draft,
        ZipFile(tmp_path / "a.xlsx", "w") as workbook,
    ):
        for part in draft.namelist():
            content = re.sub("><f>X</f><v ?/?>(</v>)?", saved % formula, draft.read(part).decode())
            workbook.writestr(part, content)
    assert posts(tmp_path / "a.xlsx") == ["one", post, "=two"]
