"""What a scan replaces, and what it leaves when it is stopped."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest

from detox_spacy.apps.scanning import records

WRITE = ("-o", "out.csv", "--report", "review.html")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.jsonl", "out.parquet"])
def test_a_scan_replaces_an_earlier_scans_files(cli, tmp_path, output):
    (tmp_path / "a.csv").write_text('text,toxic,reasons,"a ""b""\nc"\nidiot,1,2,3\n')
    (tmp_path / "b.txt").write_text("Hello")
    for name in ("a.csv", "b.txt", "a.csv"):
        assert cli("scan", name, "-o", output, "--report", "review.html").exit_code == 0
    assert names(tmp_path) == ["a.csv", "b.txt", output, "review.html"]


@pytest.mark.parametrize(
    ("option", "name", "content"),
    [
        ("-o", "decisions.csv", '\ufeff"text","label"\r\n"idiot","toxic"\r\n'),
        ("-o", "labels.jsonl", '{"text": "idiot", "toxic": true}\n'),
        ("-o", "labels.parquet", "no Parquet"),
        ("--report", "index.html", "<!DOCTYPE html>\n<title>Review of a film</title>"),
    ],
)
def test_any_other_file_needs_overwrite(cli, tmp_path, option, name, content):
    (tmp_path / "a.txt").write_text("Hello")
    (tmp_path / name).write_bytes(content.encode())
    done = cli("scan", "a.txt", option, name)
    assert (done.exit_code, (tmp_path / name).read_bytes()) == (2, content.encode())
    assert f"{name} exists" in done.stderr
    assert cli("scan", "a.txt", option, name, "--overwrite").exit_code == 0
    assert (tmp_path / name).read_bytes() != content.encode()
    assert cli("scan", "a.txt", option, "a.txt", "--overwrite").exit_code == 2


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])
def test_an_output_that_someone_has_labelled_is_theirs(cli, tmp_path, output):
    (tmp_path / "a.txt").write_text("Hello\nidiot")
    cli("scan", "a.txt", "-o", output)
    if output == "out.jsonl":
        first, last = map(json.loads, (tmp_path / output).read_text().splitlines())
        (tmp_path / output).write_text(f"{json.dumps(first)}\n{json.dumps(last | {'label': 1})}")
    else:
        table = (pd.read_csv if output == "out.csv" else pd.read_parquet)(output)
        table.insert(1, "label", [0, 1])
        (table.to_csv if output == "out.csv" else table.to_parquet)(output, index=False)
    assert "--overwrite" in cli("scan", "a.txt", "-o", output).stderr


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="generator" content="detox-spans">',
        "<meta content=\"script-src 'nonce-a_B-1'\">\n<title>Review of a.txt</title>",
    ],
)
def test_a_page_of_any_release_is_replaced(cli, tmp_path, head):
    (tmp_path / "a.txt").write_text("Hello")
    (tmp_path / "review.html").write_text(f"<!DOCTYPE html>\n<head>\n{head}")
    assert cli("scan", "a.txt", "--report", "review.html").exit_code == 0


def test_a_report_that_cannot_be_written_is_named_and_leaves_no_output(cli, tmp_path, monkeypatch):
    def fill_the_disk(*args, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("jinja2.environment.TemplateStream.dump", fill_the_disk)
    (tmp_path / "a.txt").write_text("Hello")
    done = cli("scan", "a.txt", *WRITE)
    assert (done.exit_code, done.stderr) == (2, "Error: review.html: No space left on device.\n")
    assert names(tmp_path) == ["a.txt"]


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])
def test_a_write_that_fails_names_the_output(cli, tmp_path, monkeypatch, output):
    # The limit would cut an imported module's cache short too.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    (tmp_path / "a.txt").write_text(f"{os.urandom(20_000).hex(' ', 4)}\n")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        done = cli("scan", "a.txt", "-o", output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (done.exit_code, done.stderr) == (2, f"Error: {output}: File too large.\n")
    assert names(tmp_path) == ["a.txt"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root writes to any folder")
def test_a_read_only_folder_is_named(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Hello")
    (tmp_path / "kept").mkdir(mode=0o555)
    assert "kept/out.csv cannot be written" in cli("scan", "a.txt", "-o", "kept/out.csv").stderr


@pytest.fixture
def scored(monkeypatch):
    """The posts that have been scored. Ctrl-C comes once, at the batch that has "Stop here"."""
    posts, stops, analyze = [], [KeyboardInterrupt], records.analyze_cells

    def watch(moderator, cells, language):
        if "Stop here" in cells and stops:
            raise stops.pop()
        posts.extend(cells)
        return analyze(moderator, cells, language)

    monkeypatch.setattr(records, "analyze_cells", watch)
    return posts


@pytest.fixture
def interrupted(cli, tmp_path, tiny_path, scored):
    """The arguments of a scan of 303 rows that was stopped after 259."""
    shutil.copytree(tiny_path, tmp_path / "ours")
    (tmp_path / "words.txt").write_text("grass")
    (tmp_path / "a.jsonl").write_text('{"text": "Olé 😀 idiot *"}\n{oops\n{"text": "grass"}')
    (tmp_path / "b.txt").write_text("Lovely day\n" * 299 + "Stop here")
    arguments = ("scan", "a.jsonl", "b.txt", "--pipeline", "ours", "--block", "words.txt")
    done = cli(*arguments, *WRITE)
    assert done.stderr == "Interrupted. The same command continues from out.csv.progress.\n"
    assert (done.exit_code, len(scored)) == (130, 259)
    scored.clear()
    return arguments


def test_the_same_command_continues(cli, tmp_path, interrupted, scored):
    assert names(tmp_path) == ["a.jsonl", "b.txt", "ours", "out.csv.progress", "words.txt"]
    saved = (tmp_path / "out.csv.progress").read_text()
    assert not any(word in saved for word in ("idiot", "grass", "Lovely", "oops"))
    (tmp_path / "out.csv.progress").write_text(saved[:-9])
    done = cli(*interrupted, *WRITE)
    assert (done.exit_code, len(scored)) == (3, 45)
    assert "Continuing after row 258 of 303." in done.stderr
    assert "2 toxic, 1 not scored" in done.stderr
    assert "2 of 303 posts" in (tmp_path / "review.html").read_text()
    assert not (tmp_path / "out.csv.progress").exists()
    cli(*interrupted, "-o", "whole.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize("changed", ["b.txt", "words.txt", "ours/meta.json", "--threshold"])
def test_nothing_is_reused_after_a_change(cli, tmp_path, interrupted, scored, changed):
    if (path := tmp_path / changed).exists():
        times = path.stat().st_atime_ns, path.stat().st_mtime_ns
        path.write_text(
            path.read_text().replace("a", "o", 1) if "txt" in changed else path.read_text()
        )
        os.utime(path, ns=times)
    done = cli(*interrupted, *WRITE, *([changed, "0.9"] if changed == "--threshold" else []))
    assert (len(scored), "starts again" in done.stderr) == (303, True)


def start_long_scan(program, folder, pipeline, *options):
    (folder / "a.txt").write_text("What an idiot you are.\n" * 100_000)

    # A shell or nohup may have its jobs ignore these, and a child inherits that.
    def listen():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    command = [program, "scan", "a.txt", "--pipeline", pipeline, "--language", "en", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, text=True, preexec_fn=listen, **pipes)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_old_output_and_no_hidden_file(
    cli, program, tmp_path, tiny_path, number
):
    (tmp_path / "b.txt").write_text("Hello")
    cli("scan", "b.txt", *WRITE)
    old, progress = (tmp_path / "out.csv").read_bytes(), tmp_path / "out.csv.progress"
    with start_long_scan(program, tmp_path, tiny_path, *WRITE) as process:
        try:
            while process.poll() is None and not (
                progress.exists() and progress.stat().st_size > 1e5
            ):
                time.sleep(0.05)
            assert "Another scan is writing out.csv" in cli("scan", "b.txt", *WRITE).stderr
        finally:
            process.send_signal(number)
    assert process.returncode == (129 if number == signal.SIGHUP else -9)
    assert (tmp_path / "out.csv").read_bytes() == old
    drafts = [f"{name}.{process.pid}.detox-draft" for name in WRITE[1::2] if number == 9]
    kept = ["a.txt", "b.txt", "out.csv", "review.html"]
    assert names(tmp_path) == sorted([*kept, progress.name, *drafts])
    cli("scan", "b.txt", *WRITE)
    assert names(tmp_path) == kept


def test_a_closed_pipe_ends_quietly(program, tmp_path, tiny_path):
    with start_long_scan(program, tmp_path, tiny_path) as process:
        assert json.loads(process.stdout.readline())["toxic"]
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)
