"""What adapting gains on other posts of the same community, and what it costs elsewhere.

Fetch the data with `python -m detox_spacy.apps.workflow fetch`. For each draw, 500 posts are learnt
from, and the rest are scored. `--odd-samples` learns from small and skewed samples instead.
"""

import argparse
import time
from pathlib import Path

import communities
import numpy as np
import spacy

from detox_spacy.arrays import Floats
from detox_spacy.corpora.offensive import LabelledPost, distinct, stratified_sample
from detox_spacy.metrics import auc
from detox_spacy.spans.norms import Norms
from detox_spacy.training.adapting import adaptation
from detox_spacy.training.adapting.learning import Seen, learn_norms
from detox_spacy.training.adapting.vocabulary import Vocabulary

SIZE, DRAWS, MOST_TOXIC = 500, 3, 400
# Toxic posts, and fine ones.
ODD_SIZES = [(56, 56), (90, 20), (20, 200), (280, 30)]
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


def score(posts: list[Seen], norms: Norms | None = None) -> Floats:
    return np.array([norms.score(p.features) if norms else p.features.score for p in posts])


class Benchmark:
    def __init__(self, assets: Path) -> None:
        self.nlp = spacy.load("detox_spans")
        self.vocabulary = Vocabulary(self.nlp)
        self.friendly = adaptation.read_posts(self.nlp, communities.read_friendly(assets))
        attacks = adaptation.read_posts(self.nlp, communities.read_attacks(assets))
        self.attacks = [post for post in attacks if post.features.score >= 0.5]

    def describe_costs(self, norms: Norms) -> str:
        before, after = ((score(self.friendly, own) >= 0.5).mean() for own in (None, norms))
        return (
            f"{before:.2%} to {after:.2%} of {len(self.friendly)} friendly posts flagged; "
            f"{(score(self.attacks, norms) >= 0.5).sum()} of {len(self.attacks)} attacks still"
        )

    def measure(self, name: str, posts: list[LabelledPost], odd_samples: bool) -> None:
        seen = adaptation.read_posts(self.nlp, [post.text for post in posts])
        gold = np.array([post.offensive for post in posts])
        for seed in range(DRAWS):
            order = np.random.default_rng(seed).permutation(len(posts))
            if odd_samples:
                for n_toxic, n_fine in ODD_SIZES:
                    learnt = [*order[gold[order]][:n_toxic], *order[~gold[order]][:n_fine]]
                    norms = learn_norms([seen[i] for i in learnt], gold[learnt], self.vocabulary)
                    print(f"{name}, draw {seed}, {n_toxic}:{n_fine}: {self.describe_costs(norms)}")
                continue
            start, (first, rest) = time.perf_counter(), np.split(order, [SIZE])
            adapted = adaptation.adapt([seen[i] for i in first], gold[first], self.vocabulary)
            seconds = time.perf_counter() - start
            before, after = (auc(gold[rest], score(seen, n)[rest]) for n in (None, adapted.norms))
            saved = (
                "not saved" if adapted.worse else "play only" if adapted.is_play_only else "saved"
            )
            print(
                f"{name}, draw {seed}, {saved}: AUC {before:.3f} to {after:.3f}; follows "
                f"{adapted.corrections.followed} of {adapted.corrections.total} corrections; "
                f"{self.describe_costs(adapted.norms)}; fitted in {seconds:.1f} s"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--odd-samples", action="store_true")
    args = parser.parse_args()
    benchmark = Benchmark(args.assets)
    for name, read in READERS.items():
        benchmark.measure(name, sample_third_toxic(read(args.assets)), args.odd_samples)
