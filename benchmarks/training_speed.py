"""Wordpieces a second through `spacy train`, timed from the command's start to its exit.

Run it in the project folder after `spacy project run convert`, on an idle machine.
"""

import argparse
import subprocess
import sys
import time

import spacy
from spacy.training import Corpus
from spacy.util import load_config
from transformers import AutoTokenizer

CONFIG = "configs/minilm.cfg"
CORPUS = "corpus/train.spacy"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=4000, help="train one epoch on this many")
    posts = parser.parse_args().posts
    tokenizer = AutoTokenizer.from_pretrained(load_config(CONFIG)["paths"]["encoder"])
    texts = [example.text for example in Corpus(CORPUS, limit=posts)(spacy.blank("en"))]
    pieces = sum(map(len, tokenizer(texts, add_special_tokens=False)["input_ids"]))
    settings = {
        "paths.train": CORPUS,
        "paths.dev": CORPUS,
        "corpora.train.limit": posts,
        "corpora.dev.limit": 1,
        "training.max_epochs": 1,
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "spacy", "train", CONFIG, *options], check=True)
    seconds = time.perf_counter() - start
    print(f"{pieces:,} wordpieces in {seconds:.0f} s: {pieces / seconds:,.0f} a second")


if __name__ == "__main__":
    main()
