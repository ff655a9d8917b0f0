"""Chooses a scan's posts for review as they stream past, and writes the page."""

import hashlib
import heapq
import secrets
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...tables.label_names import LabelNames
from ..scanning.records import Scanned
from ..scanning.summary import Summary
from .details import read_detail
from .earlier import EarlierPosts
from .posts import describe, read_text, shown_score

_PAGE_VERSION = 2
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


class Review:
    """Keeps the worst flagged posts, those nearest the threshold, a sample, and the unjudged."""

    def __init__(self, size: int, threshold: float, columns: Mapping[str, str]) -> None:
        self.threshold, self.columns = threshold, columns
        self._sizes = {
            **dict.fromkeys(("flagged", "unjudged"), size),
            **dict.fromkeys(("near", "random"), min(size, _SAMPLED_POSTS)),
        }
        self._queues: dict[str, list[_Entry]] = {name: [] for name in self._sizes}
        self._histogram = [0] * _BINS
        self._authors: Counter[str] = Counter()
        self._random, self._order = Random(0), 0
        self._earlier = EarlierPosts()

    def add(self, scanned: Scanned) -> None:
        self._order -= 1
        self._earlier.note_scanned(read_text(scanned))
        if isinstance(result := scanned.outcome, str):
            self._offer(scanned, {"unjudged": 0})
            return
        score = shown_score(result, self.threshold)
        self._histogram[min(int(score * _BINS), _BINS - 1)] += 1
        if not result["masked"].strip():
            return
        ranks = {"near": -abs(score - self.threshold), "random": self._random.random()}
        if result["toxic"]:
            ranks["flagged"] = score
            self._count_author(read_detail(scanned.row, "author", self.columns))
        self._offer(scanned, ranks)

    def _offer(self, scanned: Scanned, ranks: Mapping[str, float]) -> None:
        post = None
        for name, rank in ranks.items():
            queue = self._queues[name]
            if (has_room := len(queue) < self._sizes[name]) or rank > queue[0].rank:
                post = post or describe(scanned, self.threshold, self.columns)
                keep = heapq.heappush if has_room else heapq.heappushpop
                keep(queue, _Entry(rank, self._order, post))

    def _count_author(self, author: str) -> None:
        if author:
            self._authors[author] += 1
        if len(self._authors) > _COUNTED_AUTHORS:
            self._authors = Counter(dict(self._authors.most_common(_COUNTED_AUTHORS // 2)))

    def write(self, draft: Path, target: Path, summary: Summary, title: str) -> None:
        queues = {name: sorted(queue, reverse=True) for name, queue in self._queues.items()}
        posts = {-entry.order: entry.post for queue in queues.values() for entry in queue}
        names = LabelNames()
        report = {
            "version": _PAGE_VERSION,
            # By this a later scan to the same path finds the decided posts that it does not list.
            "key": hashlib.sha256(bytes(target.resolve())).hexdigest(),
            "posts": posts,
            "queues": {name: [-entry.order for entry in queue] for name, queue in queues.items()},
            "labels": dict.fromkeys(names.toxic, "toxic") | dict.fromkeys(names.other, "fine"),
            "earlier": self._earlier.carry_from(target),
        }
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        page = environment.get_template("page.html").stream(
            title=title,
            summary=summary,
            report=report,
            threshold=self.threshold,
            histogram=self._histogram,
            authors=self._authors.most_common(_SHOWN_AUTHORS),
            nonce=secrets.token_urlsafe(),
        )
        page.dump(str(draft), encoding="utf-8", errors="backslashreplace")
