"""A table's file as bytes or lines. Bytes that do not decode spoil only their own line."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any

import regex

from .rows import TableError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A few compressed bytes can unpack to a line of any length.
MAX_RECORD_LENGTH = 20_000_000
_KEPT_LENGTH = 1000
_UNDECODED = regex.compile("[\udc80-\udcff]")
_UNPACKERS: dict[str, Any] = {
    ".gz": gzip.open,
    # Reddit's dumps need the longest window.
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}


@dataclass(frozen=True)
class TableFile:
    """`format` stands in for the extension, and `name` for the path in messages."""

    path: Path
    encoding: str = "utf-8"
    format: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        return self.name or str(self.path)

    @property
    def is_packed(self) -> bool:
        return self.path.suffix.lower() in _UNPACKERS

    @property
    def suffix(self) -> str:
        if self.format:
            return f".{self.format.lower().lstrip('.')}"
        if not self.is_packed:
            return self.path.suffix.lower()
        # Dumps such as RC_2020-01.zst name no format.
        return Path(self.path.stem).suffix.lower() or ".jsonl"

    @contextmanager
    def open_text(self, *, newline: str | None = None, errors: str = "strict") -> Iterator[IO[str]]:
        try:
            is_wide = codecs.lookup(self.encoding).name.startswith(("utf-16", "utf-32"))
        except LookupError:
            raise TableError(f"{self}: there is no encoding named '{self.encoding}'.") from None
        try:
            with _UNPACKERS.get(self.path.suffix.lower(), open)(self.path, "rb") as file:
                if not is_wide:
                    self._refuse_utf16(file.peek(4)[:4])
                yield TextIOWrapper(file, self.encoding, errors, newline)
        except UnicodeError as error:
            raise TableError(f"{self}: the file {_advice(self.encoding)}") from error
        except (EOFError, zlib.error, zstd.ZstdError, gzip.BadGzipFile) as error:
            raise TableError(f"{self}: the file is cut short or damaged ({error}).") from error
        except OSError as error:
            raise TableError(f"{self}: {error.strerror or error}.") from error

    def _refuse_utf16(self, start: bytes) -> None:
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            name = "utf-16"
        elif len(start) == 4 and (start[::2] == b"\0\0" or start[1::2] == b"\0\0"):
            name = "utf-16-le" if start[0] else "utf-16-be"
        else:
            return
        raise TableError(f"{self}: the file looks like UTF-16. Name it with --encoding {name}.")

    def cut_lines(
        self, *, newline: str | None = None, errors: str = "strict"
    ) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it is whole. One that passes the limit gives only its start."""
        with self.open_text(newline=newline, errors=errors) as text:
            read = partial(text.readline, MAX_RECORD_LENGTH)
            for number, line in enumerate(iter(read, "")):
                rest = line
                while len(rest) == MAX_RECORD_LENGTH and not rest.endswith(("\n", "\r")):
                    rest = read()
                start = line if number else line.removeprefix("\ufeff")
                yield (start, True) if rest is line else (f"{start[:_KEPT_LENGTH]}\n", False)

    def lines(self, *, newline: str | None = None, errors: str = "strict") -> Iterator[str]:
        for number, (line, is_whole) in enumerate(self.cut_lines(newline=newline, errors=errors)):
            if not is_whole:
                raise TableError(f"{self}, line {number + 1}: {describe_long_line()}")
            yield line

    def filled_lines(self) -> Iterator[tuple[str, str, str | None]]:
        """The place and the text of each line that is not blank, and its problem if it has one."""
        name = str(self)
        for number, (line, is_whole) in enumerate(self.cut_lines(errors="surrogateescape"), 1):
            if line.strip() or not is_whole:
                problem = find_decoding_problem(line, self.encoding)
                problem = problem if is_whole else describe_long_line()
                yield f"{name}, line {number}", line.removesuffix("\n"), problem


def describe_long_line() -> str:
    return f"it passes the limit of {MAX_RECORD_LENGTH:,} characters."


def _advice(encoding: str) -> str:
    return (
        f"is not {encoding} text. Name the file's encoding with --encoding: "
        "Windows and Excel often write cp1252 or utf-16."
    )


def find_decoding_problem(line: str, encoding: str) -> str | None:
    return None if line.isascii() or not _UNDECODED.search(line) else f"it {_advice(encoding)}"


def check_header(file: TableFile, line: str) -> None:
    """Refuse a file whose first line shows that all of it is in another encoding."""
    if _UNDECODED.search(line):
        raise TableError(f"{file}: the file {_advice(file.encoding)}")
