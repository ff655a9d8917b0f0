"""Adds a recipe's variants to the posts, and normalises all of them as the pipeline will."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from multiprocessing import get_context
from random import Random

import numpy as np

from detox_spacy.labels import POST_CUTOFF
from detox_spacy.text.normalizing import make_syntax_normalizer

from ..corpora.graded import GradedPost
from ..corpora.held_out import key
from ..corpora.sources import FOREIGN, SPANISH
from ..corpora.table import Table
from ..corpora.written import read_glossary, read_identities
from ..recipe import Recipe
from . import cuts, distractors, styles
from .counterfactuals import IdentitySwap, RudeWordSwap
from .disguises import disguise

Variant = Callable[[GradedPost, Random], GradedPost | None]

_JOB_SIZE = 2500
# A kind of variant that suits too few posts stops short after so many tries for each.
_TRIES = 12
# Most of a long post would be an unchanged copy.
_MAX_VARIED_LENGTH = 280


class _Mixer:
    def __init__(
        self, recipe: Recipe, table: Table, words: dict[str, list[str]], held_out: set[str]
    ) -> None:
        self.table, self.held_out = table, held_out
        self.normalizer = make_syntax_normalizer(language=recipe.language)
        self.normalizer.load_words(words)
        is_english, folder = recipe.language == "en", recipe.written[-1]
        self.english = [i for i, source in enumerate(table.sources) if source not in FOREIGN]
        spanish = [i for i, source in enumerate(table.sources) if source in SPANISH]
        self.own = self.english if is_english else spanish
        texts = [table.texts[i] for i in self.own]
        clean = [table.texts[i] for i in self.own if table.cats[i, 0] < POST_CUTOFF]
        others = [table.texts[i] for i in self.own if table.cats[i, 0] >= POST_CUTOFF]
        jargon = distractors.find_jargon(clean, others)
        self.variants: dict[str, Variant] = {
            "disguise": disguise,
            "markup": styles.add_markup,
            "plain typing": styles.type_plainly,
            "translation": partial(styles.translate, read_glossary(folder)),
            "emoji": partial(styles.add_emoji, styles.find_emoji(clean)),
            "mention": partial(distractors.add_mentions, jargon),
            "jargon": partial(distractors.add_jargon, jargon),
            "lone jargon": partial(distractors.say_jargon, jargon),
            "sentence": cuts.take_sentence,
            "fragment": cuts.take_fragment,
            "splice": partial(cuts.splice, texts),
            "identity": IdentitySwap(read_identities(folder)),
            "rude word": RudeWordSwap(words["rude"]),
        }
        if unknown := recipe.variants.keys() - self.variants.keys():
            raise ValueError(f"The variants are {list(self.variants)}, not {sorted(unknown)}.")

    def __call__(self, kind: str | None, start: int, stop: int, seed: int) -> Table:
        if kind is None:
            return self._normalise(self.table.posts(range(start, stop)))
        varied = self._vary(kind, _TRIES * (stop - start), Random(f"{seed} {kind} {start}"))
        return self._normalise(islice(varied, stop - start))

    def _vary(self, kind: str, tries: int, random: Random) -> Iterator[GradedPost]:
        rows = random.choices(self.english if kind == "translation" else self.own, k=tries)
        if kind != "sentence":
            rows = [row for row in rows if len(self.table.texts[row]) <= _MAX_VARIED_LENGTH]
        for post in self.table.posts(row for row in rows if not np.isnan(self.table.cats[row, 0])):
            # Cutting or changing a post can turn it into a held-out one.
            if (varied := self.variants[kind](post, random)) and key(
                varied.text
            ) not in self.held_out:
                yield varied

    def _normalise(self, posts: Iterable[GradedPost]) -> Table:
        normalised = []
        for post in posts:
            if (view := self.normalizer.read(post.text)).text.strip():
                origins = np.minimum(view.starts, len(post.text) - 1)
                marks = {label: row[origins] for label, row in post.marks.items()}
                normalised.append(replace(post, text=view.text, marks=marks))
        return Table.of(normalised)


_worker: list[_Mixer] = []


def _run_job(job: tuple[str | None, int, int, int]) -> Table:
    return _worker[0](*job)


def _start_worker(mixer: _Mixer) -> None:
    _worker.append(mixer)


def mix(
    recipe: Recipe,
    table: Table,
    words: dict[str, list[str]],
    held_out: set[str],
    *,
    seed: int,
    workers: int,
) -> Table:
    """The result does not depend on the number of workers."""
    mixer = _Mixer(recipe, table, words, held_out)
    jobs = [
        (kind, start, min(start + _JOB_SIZE, count), seed)
        for kind, count in [(None, len(table.texts)), *recipe.variants.items()]
        for start in range(0, count, _JOB_SIZE)
    ]
    if workers == 1:
        return Table.join([mixer(*job) for job in jobs])
    with ProcessPoolExecutor(workers, get_context(), _start_worker, (mixer,)) as pool:
        return Table.join(list(pool.map(_run_job, jobs)))
