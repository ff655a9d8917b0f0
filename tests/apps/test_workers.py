import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call
from pathlib import Path

import pytest

from detox_spacy import Moderator
from detox_spacy.apps.workers import start_workers

from .serving import OWN, serving, wait_for

POSTS = ["You idiot", "Thanks", "Shit, I will kill you", "Ты тупой идиот"]


def find_children(pid):
    return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_a_task_that_raises_or_ends_its_worker_fails_alone():
    with start_workers(partial(int, 7), 1) as run:
        with pytest.raises(TypeError, match="not callable"):
            run(call)
        with pytest.raises(ChildProcessError, match="status 7"):
            run(os._exit)
        assert run(str) == "7"


def test_a_worker_that_cannot_load_says_why():
    with pytest.raises(ValueError, match="seven"), start_workers(partial(int, "seven"), 2):
        pass


def test_a_scan_on_workers_writes_the_same_rows(cli, tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"{p} {i}\n" for i in range(400) for p in POSTS))
    (tmp_path / "b.jsonl").write_text('{"text": "moron"}\n{oops\n')
    alone, shared = (cli("scan", "a.txt", "b.jsonl", "--workers", n) for n in "12")
    assert (shared.exit_code, shared.stdout) == (3, alone.stdout)
    assert len(shared.stdout.splitlines()) == 1602
    assert "either --ray or --workers" in cli("scan", "a.txt", "--workers", "2", "--ray").stderr


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="it needs Linux")
def test_workers_share_the_services_counts_and_limits_and_end_with_it(program, tiny_path):
    moderator = Moderator(tiny_path, thresholds={"threat": 0.3})
    options = "--pipeline", tiny_path, "--workers", "2", "--max-requests", "4"
    with serving(program, *options) as server:
        body = {"texts": POSTS, "thresholds": {"threat": 0.3}, "ignore": ["profanity"]}
        expected = list(moderator.with_policy(ignore=["profanity"]).pipe(POSTS))
        children = find_children(server.process.pid)
        os.kill(children[-1], signal.SIGKILL)
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: server.send(OWN, body), range(20)))
        assert answers == [(200, {"results": expected})] * 20
        assert server.metric("detox_posts_total", verdict="toxic") == 40
        assert server.metric("detox_foreign_posts_total") == 20

        held = [server.begin(OWN, b"{", **{"Content-Length": "9"}) for _ in range(4)]
        wait_for(lambda: server.send(OWN, body)[0] == 429)
        for connection in held:
            connection.close()
        server.process.terminate()
        assert server.process.communicate(timeout=60) == ("", "")
        wait_for(lambda: all(map(has_ended, children)))
