"""Sends each post of a batch to the pipeline for its language."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...moderator import Moderator
from ..languages import Pipelines
from .batches import Outcome, analyze_cells


class Router:
    """`settings` has each moderator's arguments. A `language` is taken for that of every post."""

    def __init__(self, settings: Sequence[Mapping[str, Any]], language: str | None = None) -> None:
        moderators = [Moderator(**arguments) for arguments in settings]
        self.pipelines = Pipelines(moderators, detect=language is None)
        if language is not None and not self.reads(language):
            raise ValueError(
                f"--language is '{language}', but the pipelines read only "
                f"{', '.join(self.pipelines.languages)}. Name one for it with --pipeline."
            )
        self._language = language
        labels = (label for moderator in self.pipelines.moderators for label in moderator.labels)
        self.labels = list(dict.fromkeys(labels))

    def reads(self, language: str) -> bool:
        return self.pipelines.choose("", [language]) is not None

    def analyze(self, posts: Sequence[str | None]) -> list[tuple[Outcome, str | None]]:
        """Each post's outcome, and its language unless that was not checked."""
        languages = [self._language or self.pipelines.detect(post or "") for post in posts]
        places: dict[Moderator, list[int]] = defaultdict(list)
        for place, language in enumerate(languages):
            reader = self.pipelines.choose("", [language]) if language else None
            places[reader or self.pipelines.first].append(place)
        outcomes: dict[int, Outcome] = {}
        for moderator, own in places.items():
            found = analyze_cells(moderator, [posts[place] for place in own])
            outcomes.update(zip(own, found, strict=True))
        return [(outcomes[place], language) for place, language in enumerate(languages)]
