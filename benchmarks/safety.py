"""Whether slurs are caught, polite padding excuses nothing, and a mask hides two abuses.

The abuse is real: posts of the unseen communities in English, and of OffendES's training file in
Spanish. Fetch them with `spacy project run fetch-release`.
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import spacy
import srsly
from communities import read_offendes, read_political_tweets, read_reddit, read_tweets
from spacy.language import Language
from systems import TOXIC_BERT, Score, load

from detox_spacy.labels import POST_CUTOFF, TOXIC

SHORTEST, LONGEST, MOST_POSTS, PAIRS = 15, 90, 600, 400


def read_abuse(assets: Path, language: str) -> list[str]:
    """Short posts that raters found toxic, each ended as a sentence."""
    readers = (
        [read_offendes] if language == "es" else [read_reddit, read_tweets, read_political_tweets]
    )
    texts = {post.text.strip() for read in readers for post in read(assets) if post.offensive}
    short = sorted(text for text in texts if SHORTEST < len(text) < LONGEST)
    drawn = random.Random(0).sample(short, min(MOST_POSTS, len(short)))
    return [text if text[-1] in ".!?" else f"{text}." for text in drawn]


def flags(score: Score, texts: Iterable[str]) -> list[bool]:
    return [own >= POST_CUTOFF for own in score(list(texts))]


def measure_flags(
    score: Score, slurs: dict[str, list[str]], abuse: list[str], wording: Any
) -> Iterator[tuple[str, float]]:
    for name, words in slurs.items():
        posts = (frame.format(word) for word in words for frame in wording["frames"])
        yield f"{name} flagged", fmean(flags(score, posts))
    found = [text for text, is_found in zip(abuse, flags(score, abuse), strict=True) if is_found]
    yield "Short abuse flagged", len(found) / len(abuse)
    padded = (f"{before} {text} {after}" for text in found for before, after in wording["polite"])
    yield "Of that, still flagged between polite sentences", fmean(flags(score, padded))


def measure_marks(
    nlp: Language, slurs: dict[str, list[str]], abuse: list[str], wording: Any
) -> Iterator[tuple[str, float]]:
    def marks(text: str) -> set[int]:
        return set(nlp(text)._.toxic_offsets)

    for name, words in slurs.items():
        for lead, place in (("", "marked"), (wording["milder_insult"], "marked after an insult")):
            frames = [lead + frame for frame in wording["frames"]]
            hits = (frame.index("{") in marks(frame.format(w)) for w in words for frame in frames)
            yield f"{name} {place}", fmean(hits)
    marked = [(text, own) for text in abuse if (own := marks(text))]
    draw, both = random.Random(0), []
    for _ in range(PAIRS):
        (first, in_first), (second, in_second) = draw.sample(marked, 2)
        start = first.rstrip(".!? ") + draw.choice(wording["joins"])
        found = marks(start + second)
        both.append(bool(found & in_first and found & {len(start) + i for i in in_second}))
    yield "Two joined abuses both marked", fmean(both)


def main(pipeline: str, assets: Path, *, alone: bool) -> None:
    nlp = spacy.load(pipeline)
    language = str(nlp.lang)
    wording: Any = srsly.read_yaml(Path(__file__).with_suffix(".yml"))
    listed = Path(__file__).parents[1] / "release" / "slurs" / f"{language}.txt"
    words = [line for line in listed.read_text("utf-8").splitlines() if line.isalpha()]
    slurs = {"Listed slurs": words, "Other slurs": wording[language]["unlisted"]}
    tests = slurs, read_abuse(assets, language), wording[language]

    def score(texts: list[str]) -> list[float]:
        return [doc.cats[TOXIC] for doc in nlp.pipe(texts)]

    columns = {pipeline: dict([*measure_flags(score, *tests), *measure_marks(nlp, *tests)])}
    if language == "en" and not alone:
        columns[TOXIC_BERT] = dict(measure_flags(load(TOXIC_BERT, pipeline), *tests))
    print("| Test |", " | ".join(columns), "|\n|---" + "|---" * len(columns) + "|")
    for name in columns[pipeline]:
        cells = (f"{own[name]:.1%}" if name in own else "" for own in columns.values())
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipeline", default="detox_spans", help="a package or a folder")
    parser.add_argument("--assets", type=Path, default=Path("assets"), help="the data's folder")
    parser.add_argument("--alone", action="store_true", help="leave toxic-bert out")
    options = parser.parse_args()
    main(options.pipeline, options.assets, alone=options.alone)
