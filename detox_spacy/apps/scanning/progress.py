"""Keeps a scan's results as they come, so that the same command continues an interrupted one.

The file's first line names the scan, and each other line has a row's result. It holds offsets and
scores, and no text of a post.
"""

import hashlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from pydantic_core import to_json

from ...tables.drafts import check_ours, naming
from ...tables.sources import Source
from .records import Scanned

FORMAT_VERSION = 1
_START = b'{"detox-spans progress": '
_STARS = re.compile(r"\*+")
# Fewer rows are scored again in a moment.
_WORTH_KEEPING = 100
# Besides the pipelines, these decide the results.
_PACKAGES = ("detox_spacy", "py3langid")


def progress_path(target: Path) -> Path:
    return target.with_name(f"{target.name}.progress")


def _describe_files(name: str) -> list[Any]:
    """Of a folder or a package. Writing to a file changes its ctime, whatever else is kept."""
    spec = find_spec(name) if name.isidentifier() else None
    folders = map(Path, [name, *((spec and spec.submodule_search_locations) or ())])
    paths = sorted(path for folder in folders for path in folder.rglob("*"))
    stats = ((p, p.stat()) for p in paths if p.is_file() and "__pycache__" not in p.parts)
    return [(str(path), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats]


def _describe_source(source: Source) -> list[Any]:
    with source.file.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return [digest, source.file.suffix, source.file.encoding, source.text_columns]


def identify_scan(
    sources: Sequence[Source], settings: Mapping[str, Any], language: str | None
) -> str:
    """A digest of all that the results depend on: the input, the policy and the pipelines."""
    given = settings.get("pipeline", "detox_spans")
    pipelines = [given] if isinstance(given, str) else given
    installed = list(map(_describe_files, [*pipelines, *_PACKAGES]))
    parts = [list(map(_describe_source, sources)), settings, language, installed]
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


def _strip_text(result: Mapping[str, Any]) -> dict[str, Any]:
    spans = [{**span, "text": None} for span in result["spans"]]
    stars = [run.span() for run in _STARS.finditer(result["masked"])]
    return {**result, "spans": spans, "masked": stars}


def _restore_text(result: Mapping[str, Any], post: str) -> dict[str, Any]:
    spans = [{**span, "text": post[span["start"] : span["end"]]} for span in result["spans"]]
    masked = list(post)
    for start, end in result["masked"]:
        masked[start:end] = "*" * (end - start)
    return {**result, "spans": spans, "masked": "".join(masked)}


class Progress:
    """`n_saved` counts the rows that need no scoring. `is_stale` says that others were dropped."""

    def __init__(self, file: BinaryIO, identity: str, target: Path) -> None:
        self._file, self._target = file, target
        self._heading = b'%s%d, "scan": "%s"}\n' % (_START, FORMAT_VERSION, identity.encode())
        file.seek(0)
        heading, self.n_saved, end = file.readline(), 0, 0
        self.is_stale = bool(heading) and heading != self._heading
        if heading == self._heading:
            end = len(heading)
            # A kill or a full disk may have cut the last line short.
            for line in file:
                if not line.endswith(b"]\n") or b"\0" in line:
                    break
                self.n_saved, end = self.n_saved + 1, end + len(line)
        file.seek(end)
        file.truncate()
        if not end:
            file.write(self._heading)
            file.flush()

    def resume(
        self, sources: Sequence[Source], scan: Callable[[Sequence[Source]], Iterable[Scanned]]
    ) -> Iterator[Scanned]:
        """The saved rows, and then those that `scan` gives for what is left of the sources."""
        n_left, rest = self.n_saved, []
        self._file.seek(len(self._heading))
        for source in sources:
            start = 0
            for row in islice(source.rows(), n_left):
                (outcome,) = json.loads(self._file.readline())
                if not isinstance(outcome, str):
                    outcome = _restore_text(outcome, source.read_post(row))
                start += 1
                yield Scanned(source, row, outcome)
            n_left -= start
            if not n_left:
                rest.append(source._replace(start=start))
        with naming(self._target):
            for scanned in scan(rest):
                self._save(scanned)
                yield scanned

    def _save(self, scanned: Scanned) -> None:
        kept = scanned.outcome if isinstance(scanned.outcome, str) else _strip_text(scanned.outcome)
        # The brackets show that a line is whole.
        self._file.write(to_json([kept]) + b"\n")
        self.n_saved += 1


def _open_alone(path: Path, target: Path) -> BinaryIO:
    file = path.open("a+b")
    if sys.platform != "win32":
        import fcntl

        # Some network drives have no locks.
        with suppress(OSError):
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                file.close()
                raise ValueError(f"Another scan is writing {target}.") from None
    return file


def _is_progress(path: Path) -> bool:
    with path.open("rb") as file:
        return _START.startswith(file.read(len(_START)))


@contextmanager
def keeping_progress(target: Path, identity: str, *, overwrite: bool) -> Iterator[Progress]:
    """The file lies beside the target until the block ends without an error."""
    path, progress, is_kept = progress_path(target), None, False
    if not overwrite:
        check_ours(path, _is_progress, "a scan's progress")
    with naming(target, path):
        file = _open_alone(path, target)
    try:
        with naming(target):
            progress = Progress(file, identity, target)
        yield progress
    except BaseException as error:
        # One that is stopped while it is being read is kept as well.
        if is_kept := progress.n_saved >= _WORTH_KEEPING if progress else path.stat().st_size > 0:
            error.add_note(f"The same command continues from {path}.")
        raise
    finally:
        # On a full disk, the last lines are lost.
        with suppress(OSError):
            file.close()
        if not is_kept:
            path.unlink(missing_ok=True)
