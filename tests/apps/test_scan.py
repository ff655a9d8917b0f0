import csv
import datetime
import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

EXPORT = (
    'Export for March\r\n\r\nID;Comment;Votes\r\n007;"Olé; what an idiot";-5\r\n8;Thanks;=1+1\r\n'
)
ADDED = ["toxic", "scores", "spans", "masked", "error", "raw", "reasons"]


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_spreadsheets_export_keeps_its_fields_and_order(cli, tmp_path, encoding):
    (tmp_path / "posts.csv").write_bytes(EXPORT.encode(encoding))
    done = cli("scan", "posts.csv", "--encoding", encoding)
    first, second = rows_of(done.stdout)
    assert list(first) == ["ID", "Comment", "Votes", *ADDED]
    assert (first["ID"], first["masked"], second["toxic"]) == ("007", "Olé; what an *****", False)
    assert done.exit_code == 0
    assert "2 rows" in done.stderr
    assert "1 toxic" in done.stderr


def test_csv_output_has_no_formulas(cli, tmp_path):
    (tmp_path / "posts.csv").write_text(
        EXPORT.replace("Thanks", "@me idiot").replace("ID", "+ID"), "utf-8"
    )
    assert cli("scan", "posts.csv", "--output", "out.csv", "--fail-on-toxic").exit_code == 1
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["'+ID"], first["Votes"], first["toxic"]) == ("007", "-5", "true")
    assert (second["Comment"], second["Votes"], second["masked"]) == (
        "'@me idiot",
        "'=1+1",
        "'@me *****",
    )
    assert float(first["score_insult"]) > 0.5
    assert json.loads(first["spans"])[0]["text"] == "idiot"


def test_parquet_keeps_its_types(cli, tmp_path):
    table = pa.table(
        {
            "day": [datetime.date(2026, 3, 1), None],
            "votes": pa.array([1, 2], pa.int8()),
            "body": ["You idiot", None],
        }
    )
    pq.write_table(table, tmp_path / "posts.parquet")
    assert cli("scan", "posts.parquet", "-o", "out.parquet").exit_code == 0
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names) == table
    assert written["reasons"].to_pylist() == [["toxic", "insult"], []]
    assert written["spans"].to_pylist()[0][0]["start"] == 4
    assert rows_of(cli("scan", "posts.parquet").stdout)[0]["day"] == "2026-03-01"


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet", "out.tsv"])
def test_every_bad_line_yields_a_row_with_its_cause(cli, tmp_path, output):
    lines = {
        b'{"text": "idiot", "n": NaN}': None,
        b'{"text": null, "n": "mixed"}': None,
        b'{"text": "%s"}' % (b"a" * 100_001): "the limit is 100,000",
        b'{"text": 7}': "must be text",
        b'{"late": [1]}': "no field 'text'",
        b'{"text": "\\ud83d"}': "lone surrogate",
        b'{"text": "caf\xe9"}': "not utf-8",
        b"{oops": "not JSON",
        b'{"text": " "}': None,
    }
    (tmp_path / "posts.jsonl").write_bytes(b"\n".join(lines))
    done = cli("scan", "posts.jsonl", "-o", output)
    assert done.exit_code == 3
    assert "6 not scored" in done.stderr
    with (tmp_path / output).open(encoding="utf-8-sig", newline="") as file:
        rows = {
            "out.jsonl": lambda: rows_of(file.read()),
            "out.parquet": lambda: pq.read_table(file.name).to_pylist(),
            "out.tsv": lambda: list(csv.DictReader(file, delimiter="\t")),
        }[output]()
    for number, (row, cause) in enumerate(zip(rows, lines.values(), strict=True), start=1):
        assert bool(row["error"]) == bool(cause)
        assert not cause or (f"line {number}:" in row["error"] and cause in row["error"])
    assert (rows[7]["raw"], rows[1]["n"], len(rows[2]["text"])) == ("{oops", "mixed", 100_001)
    assert rows[4]["late"] in ([1], "[1]")


def test_an_input_field_is_never_overwritten(cli, tmp_path):
    (tmp_path / "posts.csv").write_text("text,Toxic\nidiot,maybe\n")
    (row,) = rows_of(cli("scan", "posts.csv").stdout)
    assert (row["Toxic"], row["detox_toxic"]) == ("maybe", True)


def test_a_column_of_reasons_renames_only_the_new_field(cli, tmp_path):
    (tmp_path / "posts.csv").write_text("text,Reasons\nidiot,reported\n")
    (row,) = rows_of(cli("scan", "posts.csv").stdout)
    assert list(row) == ["text", "Reasons", *ADDED[:-1], "detox_reasons"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["posts.txt", "--report", "link.txt"], "would replace posts.txt"),
        (["odd.csv", "--text-column", "a", "-o", "./odd.csv"], "would replace odd.csv"),
        (["posts.txt", "-o", "out.xlsx"], "must end in"),
        (["posts.txt", "-o", "absent/out.csv"], "does not exist"),
        (["odd.csv"], "['a', 'b'] with --text-column"),
        (["posts.txt", "absent.csv", "-o", "out.csv"], "absent.csv"),
    ],
)
def test_a_scan_that_cannot_work_changes_nothing(cli, tmp_path, arguments, cause):
    (tmp_path / "posts.txt").write_text("Hello\n")
    (tmp_path / "odd.csv").write_text("a,b\n1,2\n")
    (tmp_path / "link.txt").hardlink_to(tmp_path / "posts.txt")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = cli("scan", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_empty_posts_are_clean_and_do_not_hide_a_toxic_one(cli, tmp_path):
    (tmp_path / "posts.csv").write_text("id,text\n1,\n2,idiot\n3, \n")
    done = cli("scan", "posts.csv", "--fail-on-toxic")
    assert (done.exit_code, [row["toxic"] for row in rows_of(done.stdout)]) == (1, [0, 1, 0])


@pytest.mark.parametrize(
    ("piped", "options"),
    [
        ('\ufeff[\n{"text": "idiot"},\n{"text": "Hi"}]', ()),
        ('{"text": "idiot"}\n{"text": "Hi"}\n', ()),
        ('{"posts": [{"text": "idiot"}, {"text": "Hi"}]}', ()),
        ("id;text\n1;idiot\n2;Hi\n", ("--format", "csv")),
        ("idiot\nHi", ("--format", "TXT")),
    ],
)
def test_standard_input(cli, piped, options):
    done = cli("scan", "-", *options, input=piped)
    assert [row["masked"] for row in rows_of(done.stdout)] == ["*****", "Hi"]


def test_standard_input_of_no_known_format_is_refused(cli):
    assert "standard input: name its format" in cli("scan", "-", input="text\nidiot").stderr


def test_a_title_and_a_body_are_scored_together(cli, tmp_path):
    lines = [{"title": "Hi", "body": "idiot"}, {"title": "idiot", "body": None}, {"body": "Hi"}]
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, lines)))
    columns = ("--text-column", "title", "--text-column")
    rows = rows_of(cli("scan", "posts.jsonl", *columns, "body").stdout)
    assert [row["masked"] for row in rows] == ["Hi\n\n*****", "*****", "Hi"]
    assert "No row has 'bodi'" in cli("scan", "posts.jsonl", *columns, "bodi").stderr


@pytest.mark.parametrize(
    ("numbers", "written"),
    [
        ([1, 2.5], [1, 2.5]),
        ([2**60 + 1, 1], [2**60 + 1, 1]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
    ],
)
def test_mixed_numbers_lose_no_digit_in_parquet(cli, tmp_path, numbers, written):
    (tmp_path / "a.json").write_text(json.dumps([{"text": "Hi", "n": n} for n in numbers]))
    assert cli("scan", "a.json", "-o", "out.parquet").exit_code == 0
    assert pq.read_table(tmp_path / "out.parquet")["n"].to_pylist() == written


@pytest.mark.parametrize("damaged", ["detox_tagger/model", "config.cfg", "vocab/strings.json"])
def test_a_damaged_pipeline_is_an_error_and_not_a_verdict(cli, tmp_path, tiny_path, damaged):
    shutil.copytree(tiny_path, tmp_path / "ours")
    (tmp_path / "ours" / damaged).write_bytes((tiny_path / damaged).read_bytes()[:-40])
    (tmp_path / "posts.txt").write_text("Hello")
    done = cli("scan", "posts.txt", "--pipeline", "ours", "--fail-on-toxic")
    assert (done.exit_code, "ours cannot be loaded" in done.stderr) == (2, True)


def test_text_that_was_not_scored_is_named_and_sets_the_status(cli, tmp_path):
    thread = {"title": "You idiot", "posts": [{"body": "Hi", "author": "Ann Lee"}]}
    (tmp_path / "a.json").write_text(json.dumps(thread))
    done = cli("scan", "a.json")
    assert (done.exit_code, len(rows_of(done.stdout))) == (3, 1)
    assert "a.json has text that was not scored:\n  title, such as 'You idiot'\n" in done.stderr
    chosen = cli("scan", "a.json", "--text-column", "body")
    assert (chosen.exit_code, "title, such as" in chosen.stderr) == (0, True)
    both = cli("scan", "a.json", "--text-column", "body", "--text-column", "title")
    assert [row["masked"] for row in rows_of(both.stdout)] == ["You *****", "Hi"]


def test_a_tables_other_column_of_prose_is_named(cli, tmp_path):
    (tmp_path / "a.csv").write_text("author,title,body\nAnn Lee,You idiot,Hi\n")
    done = cli("scan", "a.csv")
    assert done.exit_code == 0
    assert "not scored:\n  title, such as 'You idiot'\nTo choose" in done.stderr
    assert "such as" not in cli("scan", "a.csv", "--text-column", "body").stderr


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])
def test_an_empty_export_stops_no_scan(cli, tmp_path, output):
    export = {"guild": {"id": "1"}, "channel": {"topic": "Talk about games"}, "messages": []}
    (tmp_path / "a.json").write_text(json.dumps(export))
    (tmp_path / "b.txt").write_text("You idiot")
    done = cli("scan", "a.json", "-o", output)
    assert (done.exit_code, "a.json has no posts." in done.stderr) == (0, True)
    assert cli("scan", "a.json", "b.txt", "-o", output, "--fail-on-toxic").exit_code == 1
