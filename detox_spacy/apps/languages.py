"""Chooses the pipeline that reads a post's language."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..moderator import Moderator

# spaCy's code for a multilingual pipeline, and the detector's for text that is in no language.
_ANY_LANGUAGE = "xx"
_NO_LANGUAGE = "zxx"
# More text takes longer, and hardly changes the answer.
_SAMPLE_LENGTH = 300
_NOT_PROSE = re.compile(r"(?:https?://|@)\S+|<[^<>]*>")
# The least probability, and the least odds against the alternative, of leaving the first pipeline
# for another, and of calling a post foreign. Short English chat looks a little like anything.
_TO_SWITCH = 0.05, 3
_TO_CALL_FOREIGN = 0.3, 300


@cache
def _load_detector() -> Any:
    try:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier
    except ModuleNotFoundError:
        return None
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _drop_region(code: str) -> str:
    return code.replace("_", "-").partition("-")[0].lower()


def _is_sure(probability: float, alternative: float, rule: tuple[float, float]) -> bool:
    return probability >= rule[0] and probability >= alternative * rule[1]


class Pipelines:
    """One moderator for each language. The first takes the posts whose language is in doubt.

    Of two for one language the later counts, as with any repeated option. `detect=False` saves
    loading the detector, where every post's language will be named.
    """

    def __init__(self, moderators: Sequence[Moderator], *, detect: bool = True) -> None:
        if not moderators:
            raise ValueError("Give at least one pipeline.")
        self._moderators = {moderator.language: moderator for moderator in moderators}
        self.languages = list(self._moderators)
        self.moderators = list(self._moderators.values())
        # It also scores the posts that no pipeline reads, as detection can be wrong.
        self.first = self.moderators[0]
        self._detector = _load_detector() if detect else None

    def choose(self, text: str, languages: Sequence[str] = ()) -> Moderator | None:
        """The moderator for the first of `languages` that has one; with none named, for the text.

        Codes may have a region, as in es-MX. None means that no pipeline reads the post.
        """
        codes = [*map(_drop_region, languages)] or [self.detect(text) or self.languages[0]]
        readers = map(self._moderators.get, [*codes, _ANY_LANGUAGE])
        return next(filter(None, readers), None)

    def detect(self, text: str) -> str | None:
        """The text's language, or the first pipeline's if unsure. None without the detector."""
        if self._detector is None:
            return None
        sample = _NOT_PROSE.sub(" ", text[: 2 * _SAMPLE_LENGTH])[:_SAMPLE_LENGTH]
        ranking = self._detector.rank(sample.lower())
        (likeliest, top), chances = ranking[0], dict(ranking)
        first = self.languages[0]
        nearest = max(self.languages, key=lambda language: chances.get(language, 0))
        chance = chances.get(nearest, 0)
        if likeliest != _NO_LANGUAGE and _is_sure(top, chance, _TO_CALL_FOREIGN):
            return likeliest
        return nearest if _is_sure(chance, chances.get(first, 0), _TO_SWITCH) else first
