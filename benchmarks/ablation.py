"""What other draws do for the recipe's screen on four communities. A screen trains in minutes.

Run it as `PYTHONPATH=. python benchmarks/ablation.py`, after the `distil` step.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from communities import Posts, sample_communities

from detox_spacy.encoders.wordpieces import Wordpieces
from detox_spacy.metrics import auc
from detox_spacy.text.normalizing import make_syntax_normalizer
from release.corpora.graded import GradedPost
from release.corpora.table import Table
from release.learning.drawing import count_draws
from release.learning.loop import fit, predict
from release.learning.networks import Reader, Screener
from release.learning.pieces import Pieces
from release.recipe import read_recipe

CPU = torch.device("cpu")
SCHEDULE = {"steps": 700, "batches": 2}


def split_communities(assets: Path, corpus: Path, reader: Reader) -> dict[str, tuple[Pieces, Any]]:
    """Each community's posts as the pipeline would read them, and which are toxic."""
    words: Any = srsly.read_json(corpus / "words.json")
    words["common"] += Wordpieces(reader.tokenizer.backend_tokenizer.to_str()).whole_words()
    normalizer = make_syntax_normalizer(language="en")
    normalizer.load_words(words)

    def split(posts: Posts) -> tuple[Pieces, Any]:
        views = [GradedPost(normalizer.read(post.text).text or " ", "", {}) for post in posts]
        toxic = np.array([post.offensive for post in posts])
        return Pieces(Table.of(views), reader.tokenizer, CPU), toxic

    return {name: split(posts) for name, posts in sample_communities(assets).items()}


def ablate(options: argparse.Namespace) -> None:
    recipe, table = read_recipe(options.recipe), Table.load(options.table)
    reader = Reader(recipe.reader.encoder)
    pieces = Pieces(table, reader.tokenizer, CPU)
    communities = split_communities(options.assets, options.corpus, reader)
    schedule = recipe.screen.model_copy(update=SCHEDULE)
    for change in options.changes:
        copies = recipe.copies | srsly.yaml_loads(change)
        draws = count_draws(recipe.model_copy(update={"copies": copies}), table, pieces)
        for seed in options.seeds:
            torch.manual_seed(seed)
            fit(screener := Screener(reader), table, pieces, schedule, draws=draws, seed=seed)
            aucs = {
                name: auc(toxic, predict(screener, posts)[1][:, 0])
                for name, (posts, toxic) in communities.items()
            }
            each = ", ".join(f"{name} {value:.3f}" for name, value in aucs.items())
            print(f"{change}, seed {seed}: mean AUC {np.mean(list(aucs.values())):.3f} ({each})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="+", help="to the recipe's copies, as '{goemotions: 3}'")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--recipe", type=Path, default=Path("release/english.yml"))
    parser.add_argument("--table", type=Path, default=Path("training/release/taught.npz"))
    parser.add_argument("--corpus", type=Path, default=Path("corpus/release"))
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    ablate(parser.parse_args())
