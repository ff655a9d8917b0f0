"""Chooses a scan's posts for review as they stream past, and writes the page."""

import hashlib
import heapq
import json
import secrets
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...results import Result, split_at_spans
from ..scanning.records import Scanned
from ..scanning.summary import Summary
from .details import read_detail, read_details

_BINS = 20
_SAMPLED_POSTS = 200
_SHOWN_AUTHORS = 10
# Past this many flagged authors, the half with the fewest flags is forgotten.
_COUNTED_AUTHORS = 100_000


class _Entry(NamedTuple):
    rank: float
    # Negative, so that of two equal posts the earlier is kept.
    order: int
    post: dict[str, Any]


def _score(result: Result) -> float:
    """The one in the output file. A pipeline without post scores has its best span's."""
    best_span = max((span["score"] for span in result["spans"]), default=0.0)
    return result["scores"].get("toxic", result["scores"].get("offensive", best_span))


class Review:
    """Keeps the worst flagged posts, those nearest the threshold, and a random sample."""

    def __init__(self, size: int, threshold: float, columns: Mapping[str, str]) -> None:
        self.threshold, self.columns = threshold, columns
        self._sizes = {
            "flagged": size,
            **dict.fromkeys(("near", "random"), min(size, _SAMPLED_POSTS)),
        }
        self._queues: dict[str, list[_Entry]] = {name: [] for name in self._sizes}
        self._histogram = [0] * _BINS
        self._authors: Counter[str] = Counter()
        self._random, self._order = Random(0), 0

    def add(self, scanned: Scanned) -> None:
        if isinstance(result := scanned.outcome, str):
            return
        score, self._order = _score(result), self._order - 1
        self._histogram[min(int(score * _BINS), _BINS - 1)] += 1
        if not result["masked"].strip():
            return
        ranks = {"near": -abs(score - self.threshold), "random": self._random.random()}
        if result["toxic"]:
            ranks["flagged"] = score
            self._count_author(read_detail(scanned.row, "author", self.columns))
        post = None
        for name, rank in ranks.items():
            queue = self._queues[name]
            if (has_room := len(queue) < self._sizes[name]) or rank > queue[0].rank:
                post = post or self._describe(scanned, result)
                keep = heapq.heappush if has_room else heapq.heappushpop
                keep(queue, _Entry(rank, self._order, post))

    def _count_author(self, author: str) -> None:
        if author:
            self._authors[author] += 1
        if len(self._authors) > _COUNTED_AUTHORS:
            self._authors = Counter(dict(self._authors.most_common(_COUNTED_AUTHORS // 2)))

    def _describe(self, scanned: Scanned, result: Result) -> dict[str, Any]:
        parts = split_at_spans(scanned.source.read_post(scanned.row), result)
        return {
            "parts": [[text, span and span["label"]] for text, span in parts if text],
            "score": _score(result),
            "reasons": result["reasons"],
            "place": scanned.row.row_place or scanned.row.place,
            **read_details(scanned.row, self.columns),
        }

    def write(self, draft: Path, target: Path, summary: Summary, title: str) -> None:
        queues = {name: sorted(queue, reverse=True) for name, queue in self._queues.items()}
        posts = {-entry.order: entry.post for queue in queues.values() for entry in queue}
        report = {
            "posts": posts,
            "queues": {name: [-entry.order for entry in queue] for name, queue in queues.items()},
        }
        # Decisions belong to these posts at this path, so the same scan again finds them.
        identity = json.dumps([str(target.resolve()), report]).encode()
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        page = environment.get_template("page.html").stream(
            title=title,
            summary=summary,
            report={"key": hashlib.sha256(identity).hexdigest(), **report},
            threshold=self.threshold,
            histogram=self._histogram,
            authors=self._authors.most_common(_SHOWN_AUTHORS),
            nonce=secrets.token_urlsafe(),
        )
        page.dump(str(draft), encoding="utf-8", errors="backslashreplace")
