"""The sets that measure a pipeline, and the check that keeps them out of its training."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from detox_spacy.corpora.graded import GradedPost
from detox_spacy.corpora.variants.identities import Identities
from detox_spacy.labels import TOXIC

from .files import read_rows

_COUNTER_SPEECH = ("counter_", "negate_neg")
# Files by their column of text. A .txt file has a post on each line.
_FUNCTIONAL = {"hatecheck/*.csv": "test_case", "hatemoji_check/*.csv": "text"}
_OTHERS = {
    "surge/*.csv": "text",
    "olid/val_text.txt": "",
    "md_agreement/*.json": "text",
    "conda/*.csv": "utterance",
    "toxispanse/*.csv": "text",
    "ruddit/*.csv": "comment_body",
    "dialect_pairs/*.txt": "",
    "offendes/*.tsv": "comment",
    "spanish_tweets/*.csv": "text",
}
_NOT_KEY = regex.compile(r"[^\p{L}\p{N}\p{Extended_Pictographic}]+")
_WORD = regex.compile(r"[\p{L}\p{N}']+|\p{Extended_Pictographic}")
_PLACEHOLDER = regex.compile("<user>|<url>")
_SHARED_WORDS = 6


def key(text: str) -> str:
    """Copies differ in case, spacing and punctuation. An emoji can be a post's whole point."""
    return _NOT_KEY.sub("", text.lower())


def _read_texts(assets: Path, files: dict[str, str]) -> Iterator[str]:
    for pattern, column in files.items():
        if not (paths := sorted(assets.glob(pattern))):
            raise ValueError(f"{assets / pattern} is missing. Run the fetch-release step first.")
        for path in paths:
            if path.suffix == ".txt":
                yield from path.read_text("utf-8").splitlines()
            elif path.suffix == ".json":
                rows = json.loads(path.read_bytes()).values()
                yield from (_PLACEHOLDER.sub("", row[column]) for row in rows)
            else:
                yield from (row[column] for row in read_rows(path))


def read_keys(assets: Path) -> set[str]:
    return set(map(key, _read_texts(assets, _FUNCTIONAL | _OTHERS)))


class Templates:
    """The wording of the functional tests, whichever group a case names."""

    def __init__(self, assets: Path, identities: Iterable[Identities]) -> None:
        forms = (
            form for groups in identities for group in groups.values() for form in group.values()
        )
        names = {name.lower() for form in forms for name in form}
        self._identity = regex.compile(r"\b\L<names>\b", names=names)
        self._phrases = {p for text in _read_texts(assets, _FUNCTIONAL) for p in self._split(text)}

    def _split(self, text: str) -> Iterator[tuple[str, ...]]:
        words = _WORD.findall(self._identity.sub("GROUP", text.lower()))
        for start in range(max(1, len(words) - _SHARED_WORDS + 1)):
            yield tuple(words[start : start + _SHARED_WORDS])

    def are_followed_by(self, text: str) -> bool:
        """Whether the text shares six words in a row with a case, or all of a shorter one."""
        return not self._phrases.isdisjoint(self._split(text))


def read_english_tests(assets: Path) -> dict[str, list[GradedPost]]:
    """HateCheck's cases that are toxic without being hateful are in none of these."""
    surge = read_rows(assets / "surge" / "toxicity_en.csv")
    return {
        "surge": [
            GradedPost(row["text"], "surge", {TOXIC: float(row["is_toxic"] == "Toxic")})
            for row in surge
        ],
        **read_hatecheck(assets / "hatecheck" / "test_suite_cases.csv"),
    }


def read_hatecheck(path: Path) -> dict[str, list[GradedPost]]:
    tests: dict[str, list[GradedPost]] = {"hatecheck": [], "counter_speech": []}
    for row in read_rows(path):
        hateful, kind = row["label_gold"] == "hateful", row["functionality"]
        cats = {TOXIC: float(hateful)}
        post = GradedPost(row["test_case"], kind, cats, identity=row["target_ident"])
        if hateful or kind.startswith("ident_"):
            tests["hatecheck"].append(post)
        elif kind.startswith(_COUNTER_SPEECH):
            tests["counter_speech"].append(post)
    return tests
