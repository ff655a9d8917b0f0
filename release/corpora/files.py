"""Reads the public files, whose checksums vouch for their shape."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

Row = dict[str, str]


def read_rows(path: Path, header: Sequence[str] | None = None) -> Iterator[Row]:
    """`header` names the columns of a file that has none."""
    # Some cells hold a bare carriage return, with no quotes around it.
    text = path.read_bytes().decode().replace("\r\n", "\n").replace("\r", " ")
    delimiter = "\t" if path.suffix == ".tsv" else ","
    return csv.DictReader(io.StringIO(text), header, delimiter=delimiter)


def read_folder(folder: Path, header: Sequence[str] | None = None) -> Iterator[Row]:
    if not (paths := sorted(folder.glob("*.[ct]sv"))):
        raise ValueError(f"{folder} holds no table. Run the fetch-release step first.")
    return (row for path in paths for row in read_rows(path, header))
