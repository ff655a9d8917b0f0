"""Splits text into words faster than a regular expression does."""

import re


class Runs:
    """Finds the runs of a character class, which must lie within Latin-1 and leave out `?`."""

    def __init__(self, characters: str) -> None:
        pattern = re.compile(f"[{characters}]+")
        self.finditer = pattern.finditer
        self._table = bytes(code if pattern.match(chr(code)) else ord(" ") for code in range(256))

    def findall(self, text: str) -> list[str]:
        return text.encode("latin-1", "replace").translate(self._table).decode("latin-1").split()
