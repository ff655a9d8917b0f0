import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from detox_spacy import gathering
from detox_spacy.gathering import Gatherer

from .apps.serving import wait_for


@pytest.fixture
def behind_a_held_call(monkeypatch):
    """Makes these calls while another is at work, and gives their futures and every batch."""
    monkeypatch.setattr(gathering, "_PATIENCE_SECONDS", 60)
    monkeypatch.setattr(gathering, "_STALE_SECONDS", 60)
    gatherer, batches, released = Gatherer(), [], threading.Event()

    def work(words):
        batches.append(sorted(words))
        assert released.wait(20)
        if "fail" in words:
            raise RuntimeError("fail")
        return [word.upper() for word in words]

    def call(*words):
        with ThreadPoolExecutor(len(words) + 1) as pool:
            pool.submit(gatherer.call, work, "held")
            wait_for(lambda: batches)
            futures = [pool.submit(gatherer.call, work, word) for word in words]
            wait_for(lambda: len(gatherer._waiting) == len(words))
            released.set()
        return futures, batches

    return call


def test_calls_that_come_meanwhile_are_batched_half_at_a_time(behind_a_held_call):
    futures, batches = behind_a_held_call(*"abcdef")
    assert [future.result() for future in futures] == list("ABCDEF")
    assert len(batches[1]) == 3


def test_an_error_reaches_only_its_own_caller(behind_a_held_call):
    (failed, *others), _ = behind_a_held_call("fail", *"abc")
    assert (str(failed.exception()), [other.result() for other in others]) == ("fail", list("ABC"))


def test_every_caller_gets_its_own_outcome_however_the_threads_interleave(monkeypatch):
    monkeypatch.setattr(gathering, "_PATIENCE_SECONDS", 1e-5)
    gatherer, seen = Gatherer(), []

    def work(numbers):
        seen.extend(numbers)
        threading.Event().wait(1e-5)
        return [-number for number in numbers]

    with ThreadPoolExecutor(16) as pool:
        outcomes = list(pool.map(lambda number: gatherer.call(work, number), range(3000)))
    assert outcomes == [-number for number in range(3000)]
    assert sorted(seen) == list(range(3000))
