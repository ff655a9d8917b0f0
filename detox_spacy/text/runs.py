"""Splits text into words faster than a regular expression does."""

import re


class Runs:
    """Finds the runs of a character class, which must lie within Latin-1 and leave out `?`."""

    def __init__(self, characters: str) -> None:
        self._pattern = pattern = re.compile(f"[{characters}]+")
        self.finditer = pattern.finditer
        self._table = bytes(code if pattern.match(chr(code)) else ord(" ") for code in range(256))

    def around(self, text: str, start: int, end: int, limit: int) -> tuple[str, str]:
        """The run that ends at `start` and the one that begins at `end`, each cut to `limit`."""
        before = self._pattern.match(text[max(0, start - limit) : start][::-1])
        after = self._pattern.match(text, end, end + limit)
        return before[0][::-1] if before else "", after[0] if after else ""

    def findall(self, text: str) -> list[str]:
        return text.encode("latin-1", "replace").translate(self._table).decode("latin-1").split()
