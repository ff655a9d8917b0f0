import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.tables.reading import read_table
from detox_spacy.tables.rows import TableError

from .tables import read

CLEAN = 'text,spans\nNA,[]\n007,[]\nnull,[]\n"Olé; ""you""\nidiot, you","[[11, 16]]"\n'
POSTS = [
    Post("NA", []),
    Post("007", []),
    Post("null", []),
    Post('Olé; "you"\nidiot, you', [(11, 16)]),
]
RECORDS = [{"Text": post.text, "Spans": [list(r) for r in post.ranges]} for post in POSTS]


def separated_by(separator):
    return (
        CLEAN.replace("t,s", f"t{separator}s")
        .replace(",[", f"{separator}[")
        .replace('","', f'"{separator}"')
    )


def save(folder, content, name="posts.csv", encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    {
        "clean.csv": CLEAN,
        "bom.csv": "\ufeff" + CLEAN,
        "semicolons.csv": separated_by(";"),
        "excel.csv": "sep=;\r\n" + separated_by(";"),
        "padded.csv": separated_by(", "),
        "tabs.tsv": separated_by("\t"),
        "tabs.csv": separated_by("\t"),
        "crlf.csv": CLEAN.replace("\n", "\r\n"),
        "blank-rows.csv": "\n" + CLEAN.replace("007", "\n,\n \n007") + ",,\n",
        "title.csv": '"Export of text, spans\nMarch,\n\n' + CLEAN,
        "header-case.CSV": CLEAN.replace("text,spans", ' Text , "SPANS",'),
        "no-final-newline.csv": CLEAN.rstrip(),
        "lines.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    }.items(),
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read_posts(save(tmp_path, content, name)) == POSTS


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "posts.parquet")
    assert read_posts(tmp_path / "posts.parquet") == POSTS
    with pytest.raises(TableError, match=r"needs the columns \['body'"):
        read_posts(tmp_path / "posts.parquet", text_column="body")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_option(tmp_path, encoding):
    path = save(tmp_path, CLEAN, encoding=encoding)
    assert read_posts(path, encoding=encoding) == POSTS
    with pytest.raises(TableError, match="--encoding"):
        read_posts(path)


def test_a_posts_leading_space_is_kept(tmp_path):
    path = save(tmp_path, 'spans,text\n"[[1, 6]]", idiot\n')
    assert read_posts(path) == [Post(" idiot", [(1, 6)])]


def test_crlf_that_the_offsets_count_is_kept(tmp_path):
    path = save(tmp_path, 'text,spans\r\n"Hi\r\nidiot, hello","[[4, 9]]"\r\n')
    assert read_posts(path) == [Post("Hi\r\nidiot, hello", [(4, 9)])]


@pytest.mark.parametrize(
    "spans",
    ["[4, 5, 6]", "[(4, 7)]", "[[4, 7, 'insult']]", "[{'start': 4, 'end': 7}]", "[[5,7],[4,6]]"],
)
def test_ways_to_write_spans(tmp_path, spans):
    path = save(tmp_path, f'text,spans\nyou ass,"{spans}"\nhello,\n')
    assert [post[:2] for post in read_posts(path)] == [("you ass", [(4, 7)]), ("hello", [])]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("well, hello,[]", "3 cells where the header has 2"),
        ("hello", "1 cells where the header has 2"),
        ('"hello,[]', "not closed properly"),
        ('"hello" you,[]', "not closed properly"),
        ("hello,idiot", "must be a list"),
        ('hello,"[[3, 1]]"', "is not a span"),
        ("hello,[true]", "is not a span"),
        ("hello,[9]", "ends at 10, but the post has 5"),
        (",[1]", "empty"),
        pytest.param("a" * 100_001 + ",[]", "the limit is 100,000", id="long"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_cause(tmp_path, row, cause):
    with pytest.raises(TableError, match=f"posts.csv, line 8: .*{cause}"):
        read_posts(save(tmp_path, f"Title\n{CLEAN}{row}\n"))


def test_every_bad_json_line_is_listed(tmp_path):
    lines = ['{"text": 7, "spans": []}', "{oops", "7", '{"text": "a"}', r'{"text": "\ud83d"}']
    with pytest.raises(TableError) as raised:
        read_posts(save(tmp_path, "\n".join(lines), "posts.jsonl"))
    causes = ["must be text", "not JSON", "one JSON object", "no field 'spans'", "surrogate"]
    for number, (line, cause) in enumerate(zip(str(raised.value).split("\n"), causes, strict=True)):
        assert f"line {number + 1}: " in line
        assert cause in line


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "text,spans\n", "no rows"),
        ("a.csv", "body,spans\na,[]\n", "starts with ..body', 'spans"),
        ("a.csv", "text,Text,spans\n", "more than one column 'text'"),
        ("a.ods", "", "format is unknown"),
        ("a.parquet", "text", "not Parquet"),
    ],
)
def test_a_bad_file_is_reported(tmp_path, name, content, cause):
    with pytest.raises(TableError, match=cause):
        read_posts(save(tmp_path, content, name))


def test_reading_goes_on_after_a_bad_one(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_bytes(b'text\na,b\n"open\nswallowed\n"shut" too\n\xff\nfine\n')
    rows = list(read_table(path, ["text"]))
    assert [row.raw for row in rows] == ["a,b", '"open', None, '"shut" too', "\udcff", None]
    assert [row.text("text") for row in rows if not row.problem] == ["swallowed", "fine"]
    assert "line 6: it is not utf-8" in str(rows[4].error(rows[4].problem))


def test_a_quote_in_an_unquoted_tsv_is_a_character(tmp_path):
    path = save(tmp_path, 'text\tid\n"Hi" you\t1\n"open\t2\n', "posts.tsv")
    assert [row.text("text") for row in read_table(path, ["text"])] == ['"Hi" you', '"open']


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", "Export, March\n\nID;Comment Text\n1;Hi, all, text\n", "Comment Text"),
        ("a.csv", "kommentar\nHallo\n", "kommentar"),
        ("a.jsonl", '{"id": 1}\n{"id": 2, "body": "Hi"}\n', "body"),
        ("a.txt", "Hi, all\n", "text"),
    ],
)
def test_an_obvious_text_column_is_found(tmp_path, name, content, column):
    assert read(save(tmp_path, content, name))[-1][1].text_columns == [column]


@pytest.mark.parametrize(
    ("content", "listed"),
    [
        ("body,comment\na,b\n", "'body', 'comment'"),
        ("Title\nid;beitrag\n1;a, b, c, d\n", "'id', 'beitrag'"),
    ],
)
def test_any_other_is_asked_for(tmp_path, content, listed):
    with pytest.raises(TableError, match=rf"\[{listed}\] with --text-column"):
        read(save(tmp_path, content))
