"""What a scan remembers: counts, and its most toxic posts for the review page."""

import heapq
import secrets
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...results import Result, overall_score, split_at_spans
from .records import Scanned

_BINS = 20
_SHOWN_ERRORS = 5


class Summary:
    def __init__(self, kept_posts: int) -> None:
        self.kept_posts = kept_posts
        self.rows = self.toxic = self.failed = 0
        self.first_errors: list[str] = []
        self.span_types: Counter[str] = Counter()
        self._histogram = [0] * _BINS
        self._worst: list[tuple[float, int, str, str, Result]] = []

    def add(self, scanned: Scanned) -> None:
        self.rows += 1
        if isinstance(result := scanned.outcome, str):
            self.failed += 1
            if len(self.first_errors) < _SHOWN_ERRORS:
                self.first_errors.append(str(scanned.error))
            return
        self.toxic += result["toxic"]
        self.span_types.update(span["label"] for span in result["spans"])
        score = overall_score(result)
        self._histogram[min(int(score * _BINS), _BINS - 1)] += 1
        if self.kept_posts:
            text = scanned.source.read_post(scanned.row)
            keep = heapq.heappush if len(self._worst) < self.kept_posts else heapq.heappushpop
            keep(self._worst, (score, -self.rows, scanned.row.place, text, result))

    def write_review(self, path: Path, title: str) -> None:
        posts = [
            {
                "score": score,
                "place": place,
                "parts": split_at_spans(text, result),
                "types": sorted({span["label"] for span in result["spans"]}),
            }
            for score, _, place, text, result in sorted(self._worst, reverse=True)
        ]
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        page = environment.get_template("review.html").stream(
            title=title,
            summary=self,
            posts=posts,
            histogram=self._histogram,
            nonce=secrets.token_urlsafe(),
        )
        page.dump(str(path), encoding="utf-8", errors="backslashreplace")
