"""Tells the files that an earlier scan wrote, which a scan may replace, from any others."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...tables.drafts import check_ours, check_target
from ...tables.writing import ends_with_fields
from .progress import progress_path

# What `Layout` adds, with any prefix. The first release had no reasons.
_ADDED_FIELDS = re.compile(
    r"\n((?:detox_)*)toxic(?:\n\1score.*)*\n\1spans\n\1masked\n\1error\n\1raw"
    r"(?:\n(?:detox_)*reasons)?\Z"
)
# Pages from before the generator's name have these two lines.
_PAGE_HEAD = re.compile(
    rb'<meta name="generator" content="detox-spans">'
    rb"|script-src 'nonce-[\w-]+'\">\r?\n<title>Review of "
)
_HEAD_BYTES = 4096


def _is_output(path: Path) -> bool:
    return ends_with_fields(path, _ADDED_FIELDS)


def _is_report(path: Path) -> bool:
    with path.open("rb") as page:
        head = page.read(_HEAD_BYTES)
    return head.startswith(b"<!DOCTYPE html>") and bool(_PAGE_HEAD.search(head))


class Targets:
    """A scan's output and report, either of which may be missing. They are checked at once."""

    def __init__(
        self, output: Path | None, report: Path | None, inputs: Sequence[Path], *, overwrite: bool
    ) -> None:
        self.paths = list(filter(None, (output, report)))
        taken = list(inputs)
        for path in [*self.paths, *map(progress_path, self.paths[:1])]:
            check_target(path, taken)
            taken.append(path)
        kinds = (
            (output, _is_output, "a scan's output as the scan left it"),
            (report, _is_report, "a scan's review page"),
        )
        self._guarded = (
            [] if overwrite else [(path, test, what) for path, test, what in kinds if path]
        )
        self._checked: set[tuple[Path, int, int]] = set()
        self.check()

    def check(self) -> None:
        """A long scan leaves time for a file to change, or for another to take its name."""
        for path, is_ours, what in self._guarded:
            if path.exists():
                state = path, path.stat().st_ctime_ns, path.stat().st_size
                if state not in self._checked:
                    check_ours(path, is_ours, what)
                    self._checked.add(state)
