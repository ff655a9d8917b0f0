"""Copies with another group or another rude word, so that the student learns what matters."""

from collections.abc import Sequence
from random import Random

import regex

from ..corpora.graded import GradedPost
from ..corpora.written import Identities

_WORD = regex.compile(r"\p{L}+")


class IdentitySwap:
    """What is hateful or harmless of one group is so of another, so the labels stay."""

    def __init__(self, identities: Identities) -> None:
        self._groups = list(identities.values())
        self._forms = {
            word.lower(): form
            for group in self._groups
            for form, words in group.items()
            for word in words
        }
        self._names = regex.compile(r"\b\L<names>\b", regex.IGNORECASE, names=list(self._forms))

    def __call__(self, post: GradedPost, random: Random) -> GradedPost | None:
        group, changed = random.choice(self._groups), post
        for name in reversed(list(self._names.finditer(post.text))):
            if others := group.get(self._forms.get(name[0].lower(), "")):
                changed = changed.rewrite(name.start(), name.end(), random.choice(others))
        return None if changed.text == post.text else changed


class RudeWordSwap:
    """Without its rude word, a post shows the student that its topic and dialect are harmless."""

    def __init__(self, rude: Sequence[str]) -> None:
        self._rude, self._known = rude, frozenset(rude)

    def __call__(self, post: GradedPost, random: Random) -> GradedPost | None:
        is_removed = random.random() < 0.5

        def change(match: regex.Match) -> str:
            if match[0].lower() not in self._known:
                return match[0]
            # The frequent words lead the list, and the teacher knows them best.
            return "" if is_removed else self._rude[int(len(self._rude) * random.random() ** 2)]

        return post.reworded(_WORD.sub(change, post.text))
