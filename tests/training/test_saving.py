import os
import resource
import signal
from pathlib import Path

import pytest
import spacy

from detox_spacy.training.saving import replacing_pipeline


@pytest.fixture(scope="module")
def pipelines():
    old, new = spacy.blank("xx"), spacy.blank("xx")
    old.add_pipe("sentencizer", "old")
    new.add_pipe("sentencizer", "new")
    return old, new


def save(nlp, output, **options):
    with replacing_pipeline(output, **options) as draft:
        nlp.to_disk(draft)


def read_files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_other_files_stay_and_the_old_pipelines_go(tmp_path, pipelines):
    save(pipelines[0], tmp_path / "real")
    (output := tmp_path / "link").symlink_to("real")
    (output / "notes").mkdir()
    kept = dict.fromkeys(map(Path, ["policy.toml", "notes/.hidden", "vocab/why.txt"]), b"mine")
    for path, content in kept.items():
        (output / path).write_bytes(content)
    save(pipelines[1], output)
    save(pipelines[1], tmp_path / "fresh")
    assert read_files(tmp_path / "real") == read_files(tmp_path / "fresh") | kept


def test_overwriting_spares_a_file_with_the_name_of_a_pipelines(tmp_path, pipelines):
    (tmp_path / "meta.json").write_text("mine")
    with pytest.raises(ValueError, match=r"meta\.json, which is not a pipeline's"):
        save(pipelines[0], tmp_path, overwrite=True)
    assert read_files(tmp_path) == {Path("meta.json"): b"mine"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_waits_until_the_pipeline_is_whole(tmp_path, pipelines, monkeypatch, number):
    def replace_and_signal(source, target, replace=Path.replace):
        replace(source, target)
        os.kill(os.getpid(), number)

    save(pipelines[0], tmp_path / "ours")
    save(pipelines[1], tmp_path / "fresh")
    monkeypatch.setattr(Path, "replace", replace_and_signal)
    previous = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            save(pipelines[1], tmp_path / "ours")
    finally:
        signal.signal(number, previous)
    assert read_files(tmp_path / "ours") == read_files(tmp_path / "fresh")


def test_the_folder_loads_after_each_rename(tmp_path, pipelines, monkeypatch):
    """As it would be left by a signal that cannot be caught."""

    def replace_and_load(source, target, replace=Path.replace):
        replace(source, target)
        loaded.append(spacy.load(tmp_path).pipe_names)

    loaded = []
    save(pipelines[0], tmp_path)
    monkeypatch.setattr(Path, "replace", replace_and_load)
    save(pipelines[1], tmp_path)
    assert (loaded[0], loaded[-2], loaded[-1]) == (["old"], ["old"], ["new"])


def test_a_failed_write_names_the_users_path_and_changes_nothing(tmp_path, pipelines):
    save(pipelines[0], output := tmp_path / "ours")
    before, limits = read_files(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=f"^Cannot write {output}: File too large"):
            save(pipelines[1], output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read_files(tmp_path) == before


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_a_read_only_folder_is_named(tmp_path, pipelines):
    tmp_path.chmod(0o500)
    with pytest.raises(ValueError, match=f"the folder {tmp_path} is read-only"):
        save(pipelines[0], tmp_path / "new" / "ours")
