"""Hundreds of thousands of graded posts as a few arrays, which pass from step to step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from detox_spacy.arrays import Floats, Ints
from detox_spacy.formats import check_version

from .graded import PIECE_LABELS, POST_LABELS, GradedPost

FORMAT_VERSION = 1
_UNMARKED = np.full((1, len(PIECE_LABELS)), np.nan, np.float16)


class Runs(NamedTuple):
    """Stretches of characters with equal marks: where each ends, and a column for each label."""

    ends: Ints
    values: Floats

    @classmethod
    def of(cls, post: GradedPost) -> "Runs":
        if not post.marks:
            return cls(np.array([len(post.text)]), _UNMARKED)
        values = _UNMARKED.repeat(len(post.text), axis=0)
        for label, row in post.marks.items():
            values[:, PIECE_LABELS.index(label)] = row
        bits = values.view(np.uint16)
        is_last = np.append((bits[1:] != bits[:-1]).any(axis=1), True)
        return cls(np.flatnonzero(is_last) + 1, values[is_last])

    def at(self, positions: Ints) -> Floats:
        return self.values[np.searchsorted(self.ends, positions, side="right")]


@dataclass(frozen=True, eq=False)
class Table:
    """`cats` has a column for each post label, NaN where unknown. No text is empty.

    `marks` count characters through all of the texts, end to end.
    """

    texts: list[str]
    sources: list[str]
    cats: Floats
    marks: Runs

    @classmethod
    def of(cls, posts: Sequence[GradedPost]) -> "Table":
        cats = [[post.cats.get(label, np.nan) for label in POST_LABELS] for post in posts]
        texts = [post.text for post in posts]
        return cls(
            texts,
            [post.source for post in posts],
            np.array(cats, np.float32).reshape(-1, len(POST_LABELS)),
            _join_runs(map(Runs.of, posts), map(len, texts)),
        )

    @classmethod
    def join(cls, tables: Sequence["Table"]) -> "Table":
        return cls(
            [text for table in tables for text in table.texts],
            [source for table in tables for source in table.sources],
            np.concatenate([table.cats for table in tables]),
            _join_runs((table.marks for table in tables), (table.bounds[-1] for table in tables)),
        )

    @cached_property
    def bounds(self) -> Ints:
        """Where each text starts, and the last one ends."""
        return np.cumsum([0, *map(len, self.texts)])

    def posts(self, rows: Iterable[int]) -> Iterator[GradedPost]:
        for row in rows:
            values = self.marks.at(np.arange(*self.bounds[row : row + 2])).T
            is_known = ~np.isnan(values).all(axis=1)
            cats = zip(POST_LABELS, self.cats[row].tolist(), strict=True)
            yield GradedPost(
                self.texts[row],
                self.sources[row],
                {label: score for label, score in cats if not np.isnan(score)},
                {PIECE_LABELS[i]: values[i] for i in np.flatnonzero(is_known)},
            )

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        names, codes = np.unique(self.sources, return_inverse=True)
        np.savez(
            path,
            version=FORMAT_VERSION,
            text=np.frombuffer("".join(self.texts).encode(), np.uint8),
            bounds=self.bounds,
            names=names,
            codes=codes,
            cats=self.cats,
            ends=self.marks.ends,
            values=self.marks.values,
        )

    @classmethod
    def load(cls, path: Path) -> "Table":
        with np.load(path) as stored:
            check_version({"version": int(stored["version"])}, FORMAT_VERSION, str(path))
            text = stored["text"].tobytes().decode()
            return cls(
                [text[start:end] for start, end in pairwise(stored["bounds"].tolist())],
                stored["names"].astype(object)[stored["codes"]].tolist(),
                stored["cats"],
                Runs(stored["ends"], stored["values"]),
            )


def _join_runs(parts: Iterable[Runs], lengths: Iterable[int]) -> Runs:
    ends: list[Ints] = [np.zeros(0, np.int64)]
    values, offset = [_UNMARKED[:0]], 0
    for part, length in zip(parts, lengths, strict=True):
        ends.append(part.ends + offset)
        values.append(part.values)
        offset += length
    return Runs(np.concatenate(ends), np.concatenate(values))
