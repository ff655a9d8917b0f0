"""Carries over the posts of a format 1 page, whose decisions the browser knows only by number."""

import json
import re
import zlib
from array import array
from pathlib import Path
from typing import Any

import numpy as np

_REPORT = re.compile(rb'<script type="application/json" id="report">(.*)</script>')
_DETAILS = ("id", "author", "time", "link", "place", "score")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _read_earlier(page: Path) -> dict[str, Any] | None:
    """A later page passes on what it was given, since it may never have been opened."""
    if not page.is_file() or not (found := _REPORT.search(page.read_bytes())):
        return None
    report = json.loads(found[1])
    if "version" in report:
        return report["earlier"]
    posts = {
        number: {"text": "".join(text for text, _ in post["parts"])}
        | {name: post[name] for name in _DETAILS}
        for number, post in report["posts"].items()
    }
    return {"key": report["key"], "posts": posts}


class EarlierPosts:
    """Only posts that were scanned again are carried, so a page never leaks another export's."""

    def __init__(self) -> None:
        self._scanned = array("I")

    def note_scanned(self, text: str) -> None:
        self._scanned.append(_checksum(text))

    def carry_from(self, page: Path) -> dict[str, Any] | None:
        try:
            earlier = _read_earlier(page)
        # A damaged page, or another program's, has no decisions to find.
        except (ValueError, KeyError, TypeError):
            return None
        if earlier is None:
            return None
        posts = earlier["posts"]
        is_scanned = np.isin([_checksum(post["text"]) for post in posts.values()], self._scanned)
        kept = {number: posts[number] for number, ok in zip(posts, is_scanned, strict=True) if ok}
        return {"key": earlier["key"], "posts": kept}
