"""The lines of a text file. Bytes that do not decode spoil only their own line."""

from collections.abc import Iterator
from pathlib import Path

import regex

from .rows import TableError

_UNDECODED = regex.compile("[\udc80-\udcff]")


def _advice(encoding: str) -> str:
    return (
        f"is not {encoding} text. Name the file's encoding with --encoding: "
        "Windows and Excel often write cp1252 or utf-16."
    )


def find_decoding_problem(line: str, encoding: str) -> str | None:
    return f"it {_advice(encoding)}" if _UNDECODED.search(line) else None


def check_start(path: Path, first_line: str, encoding: str) -> None:
    """Refuse a file whose first line shows that all of it is in another encoding."""
    if _UNDECODED.search(first_line):
        raise TableError(f"{path}: the file {_advice(encoding)}")
    if "\0" in first_line:
        raise TableError(f"{path}: the file looks like UTF-16. Name it with --encoding utf-16-le.")


def read_lines(
    path: Path, encoding: str, *, newline: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    try:
        with path.open(encoding=encoding, newline=newline, errors=errors) as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except LookupError:
        raise TableError(f"{path}: there is no encoding named '{encoding}'.") from None
    except UnicodeError as error:
        raise TableError(f"{path}: the file {_advice(encoding)}") from error
    except OSError as error:
        raise TableError(f"{path}: {error.strerror or error}.") from error
