"""The share of clean posts in which the shipped pipeline marks a span, by threshold."""

import argparse
from pathlib import Path
from statistics import fmean

import spacy

from detox_spacy.corpora.tables import read_table

THRESHOLDS = (0.2, 0.35, 0.5, 0.7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="Civil Comments posts, with text and toxicity")
    rows = read_table(parser.parse_args().table, ["text", "toxicity"])
    texts = (row.text("text") for row in rows if float(row.verbatim("toxicity")) == 0)
    nlp = spacy.load("detox_spans", config={"components.detox_span_mapper.threshold": 0})
    best = [max(doc.spans["toxic"].attrs["scores"], default=0) for doc in nlp.pipe(texts)]
    for threshold in THRESHOLDS:
        share = fmean(score >= threshold for score in best)
        print(f"threshold {threshold}: a span in {share:.1%} of {len(best):,} clean posts")


if __name__ == "__main__":
    main()
