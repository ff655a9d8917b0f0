"""Copies that name another group, so that no group's name is a clue."""

from random import Random

import regex

from ..graded import GradedPost

# For each group, its words in each of the forms "people", "person" and "adj".
Identities = dict[str, dict[str, list[str]]]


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
