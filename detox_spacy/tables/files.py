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

    def lines(self, *, newline: str | None = None, errors: str = "strict") -> Iterator[str]:
        with self.open_text(newline=newline, errors=errors) as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_RECORD_LENGTH), "")):
                if len(line) == MAX_RECORD_LENGTH:
                    raise TableError(
                        f"{self}, line {number + 1}: it passes the limit of {len(line):,} "
                        "characters. If the file is one JSON document, pass --format json."
                    )
                yield line if number else line.removeprefix("\ufeff")


def _advice(encoding: str) -> str:
    return (
        f"is not {encoding} text. Name the file's encoding with --encoding: "
        "Windows and Excel often write cp1252 or utf-16."
    )


def find_decoding_problem(line: str, encoding: str) -> str | None:
    return f"it {_advice(encoding)}" if _UNDECODED.search(line) else None


def check_header(file: TableFile, line: str) -> None:
    """Refuse a file whose first line shows that all of it is in another encoding."""
    if _UNDECODED.search(line):
        raise TableError(f"{file}: the file {_advice(file.encoding)}")
