"""Copies with another group or another rude word, so that the student learns what matters."""

from collections.abc import Sequence
from random import Random

import regex

from ..corpora.graded import GradedPost
from ..corpora.written import Identities

# Plurals that name no identity. What is hate when said of a group may be harmless of these.
_BYSTANDERS = (
    *("people", "users", "voters", "students", "workers", "liberals", "conservatives"),
    *("politicians", "cops", "lawyers", "fans", "rats", "spiders", "weeds", "Mondays", "ads"),
)
_WORD = regex.compile(r"\p{L}+")


class IdentitySwap:
    def __init__(self, identities: Identities, *, with_bystanders: bool) -> None:
        self._groups = list(identities.values())
        if with_bystanders:
            self._groups += [{"people": list(_BYSTANDERS)}] * 4
        self._forms = {
            word.lower(): form
            for group in self._groups
            for form, words in group.items()
            for word in words
        }
        self._names = regex.compile(r"\b\L<names>\b", regex.IGNORECASE, names=list(self._forms))

    def __call__(self, post: GradedPost, random: Random) -> GradedPost | None:
        group = random.choice(self._groups)

        def rename(match: regex.Match) -> str:
            return random.choice(group.get(self._forms.get(match[0].lower(), ""), [match[0]]))

        return post.reworded(self._names.sub(rename, post.text))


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
