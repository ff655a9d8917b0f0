import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from detox_spacy.corpora.assets import Asset, fetch

CONTENT = b"text,spans\n"


@pytest.fixture
def asset(tmp_path, monkeypatch):
    """Served on loopback from tmp_path/origin."""
    (tmp_path / "origin" / "set").mkdir(parents=True)
    (tmp_path / "origin" / "set" / "a.csv").write_bytes(CONTENT)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "origin")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/set/a.csv"
        yield Asset("set/a.csv", url, hashlib.md5(CONTENT).hexdigest())
        server.shutdown()


@pytest.fixture(params=["download", "copy"])
def fetch_here(request, tmp_path):
    local_dir = tmp_path / "origin" if request.param == "copy" else None
    return partial(fetch, assets_dir=tmp_path / "assets", local_dir=local_dir)


def test_fetches_once_and_repairs_damage(asset, fetch_here, tmp_path):
    target = tmp_path / "assets" / "set" / "a.csv"
    fetch_here(asset)
    fetched_at = target.stat().st_mtime_ns
    fetch_here(asset)
    assert target.stat().st_mtime_ns == fetched_at
    target.write_bytes(b"damaged")
    fetch_here(asset)
    assert target.read_bytes() == CONTENT


def test_a_wrong_checksum_stops_and_leaves_nothing(asset, fetch_here, tmp_path):
    with pytest.raises(ValueError, match=r"lacks the checksum .* an intact"):
        fetch_here(asset._replace(md5="0" * 32))
    assert not list((tmp_path / "assets" / "set").iterdir())


def test_a_missing_source_says_what_to_do(asset, fetch_here, tmp_path):
    (tmp_path / "origin" / "set" / "a.csv").unlink()
    with pytest.raises(ValueError, match=r"--vars\.data_dir"):
        fetch_here(asset)
