"""Span F1 as SemEval's entrants measured theirs: every post is known to be toxic.

The decoder, its threshold and the way of reading are chosen on strict dev. Run it on the corpora
that `spacy project run model-card` writes.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import spacy

from detox_spacy.training.evaluation.intervals import estimate_mean
from detox_spacy.training.evaluation.spans import f1_by_post
from detox_spacy.training.replay import Replay, read_span_examples, require_mapper
from detox_spacy.training.tuning import fit_decoder

KNOWN_TOXIC = {
    "components.detox_tagger.post_calibrators.toxic.intercept": 100,
    "components.detox_tagger.model.effort": "full",
    "components.detox_span_mapper.decoder": {"@misc": "detox.CutoffDecoder.v1"},
}


def fit(pipeline: str, dev: Path, *, by_sentence: bool) -> tuple[float, dict[str, Any]]:
    settings = {**KNOWN_TOXIC, "components.detox_tagger.model.by_sentence": by_sentence}
    nlp = spacy.load(pipeline, config=settings)
    mapper, replay = require_mapper(nlp), Replay(nlp, read_span_examples(nlp, dev))
    settings |= fit_decoder(mapper, replay.run(), min_threshold=0)
    return float(f1_by_post(replay.run(), mapper.spans_key).mean()), settings


def main(pipeline: str, corpora: Path) -> None:
    trials = [fit(pipeline, corpora / "dev.spacy", by_sentence=way) for way in (True, False)]
    dev_f1, settings = max(trials, key=lambda trial: trial[0])
    nlp = spacy.load(pipeline, config=settings)
    tested = Replay(nlp, read_span_examples(nlp, corpora / "test.spacy")).run()
    test_f1 = estimate_mean(f1_by_post(tested, require_mapper(nlp).spans_key))
    print(json.dumps({"settings": settings, "strict dev": dev_f1, "test": test_f1}, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipeline", default="detox_spans", help="a package or a folder")
    parser.add_argument("--corpora", type=Path, default=Path("corpus/shipped"))
    options = parser.parse_args()
    main(options.pipeline, options.corpora)
