"""What adapting gains on other posts of the same community, and what it costs elsewhere.

Fetch the data with `python -m detox_spacy.apps.workflow fetch`. For each draw, 500 posts are learnt
from, and the rest are scored.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import communities
import numpy as np
import spacy

from detox_spacy.corpora.offensive import LabelledPost, distinct, stratified_sample
from detox_spacy.metrics import auc
from detox_spacy.training.adapting import adaptation

SIZE, DRAWS, MOST_TOXIC = 500, 3, 400
READERS = {
    "tweets": communities.read_tweets,
    "game chat": communities.read_game_chat,
    "code review": communities.read_code_review,
    "Reddit": communities.read_reddit,
}


def sample_third_toxic(posts: list[LabelledPost]) -> list[LabelledPost]:
    kept = distinct(post for post in posts if 0 < len(post.text) < communities.LONGEST)
    toxic, clean = communities.split_by_label(kept)
    toxic = stratified_sample(toxic, MOST_TOXIC, seed=0)
    return toxic + stratified_sample(clean, 2 * len(toxic), seed=0)


def measure(name: str, posts: list[LabelledPost], attacks: list[str]) -> None:
    nlp = spacy.load("detox_spans")
    seen = adaptation.read_posts(nlp, [post.text for post in posts])
    gold, before = np.array([post.offensive for post in posts]), np.array([p.score for p in seen])
    docs = list(nlp.pipe([*(post.text for post in posts), *attacks]))
    was_flagged = np.array([doc.cats["toxic"] >= 0.5 for doc in docs[len(posts) :]])
    for seed in range(DRAWS):
        learnt, rest = np.split(np.random.default_rng(seed).permutation(len(posts)), [SIZE])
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
            f"{name}, draw {seed}: AUC {auc(gold[rest], before[rest]):.3f} to "
            f"{auc(gold[rest], after[rest]):.3f}{', not saved' * bool(adapted.worse)}; "
            f"{sum(len(doc.spans['toxic']) > 0 for doc in added)} of {len(added)} new flags have a "
            f"span; {(after[len(posts) :] >= 0.5)[was_flagged].sum()} of {was_flagged.sum()} "
            f"attacks still flagged; fitted in {seconds:.1f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    assets = parser.parse_args().assets
    for name, read in READERS.items():
        measure(name, sample_third_toxic(read(assets)), communities.read_attacks(assets))
