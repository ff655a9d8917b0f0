"""What adapting gains on other posts of the same community, and what it costs elsewhere.

Each table has the columns text and label. For each draw, so many of its posts are learnt from, and
the rest are scored.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy

from detox_spacy.corpora.offensive import distinct, read_labelled
from detox_spacy.metrics import auc
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.training.adapting import adaptation


def measure(table: Path, size: int, draws: int, attacks: list[str]) -> None:
    posts, nlp = distinct(read_labelled(table, names=LabelNames())), spacy.load("detox_spans")
    seen = adaptation.read_posts(nlp, [post.text for post in posts])
    gold, before = np.array([post.offensive for post in posts]), np.array([p.score for p in seen])
    docs = list(nlp.pipe([*(post.text for post in posts), *attacks]))
    was_flagged = np.array([doc.cats["toxic"] >= 0.5 for doc in docs[len(posts) :]])
    for seed in range(draws):
        learnt, rest = np.split(np.random.default_rng(seed).permutation(len(posts)), [size])
        start = time.perf_counter()
        adapted = adaptation.adapt([seen[i] for i in learnt], gold[learnt])
        seconds = time.perf_counter() - start
        with TemporaryDirectory() as folder:
            adaptation.save_adapted("detox_spans", adapted.head, Path(folder, "ours"))
            ours = spacy.load(Path(folder, "ours"))
        # The Docs still hold the tagger's scores.
        after = np.array([doc.cats["toxic"] for doc in ours.pipe(docs, disable=["detox_tagger"])])
        added = [docs[i] for i in rest if after[i] >= 0.5 > before[i]]
        print(
            f"{table.stem}, draw {seed}: AUC {auc(gold[rest], before[rest]):.3f} to "
            f"{auc(gold[rest], after[rest]):.3f}{', not saved' * bool(adapted.worse)}; "
            f"{sum(len(doc.spans['toxic']) > 0 for doc in added)} of {len(added)} new flags have a "
            f"span; {(after[len(posts) :] >= 0.5)[was_flagged].sum()} of {was_flagged.sum()} "
            f"attacks still flagged; fitted in {seconds:.1f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument(
        "--attacks", type=Path, required=True, help="a table of threats and attacks"
    )
    parser.add_argument("--size", type=int, default=500)
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    hateful = [post.text for post in read_labelled(options.attacks, names=LabelNames())]
    for path in options.tables:
        measure(path, options.size, options.draws, hateful)
