"""Wordpieces a second through `spacy train`, with and without the command's start-up.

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
    command = [sys.executable, "-u", "-m", "spacy", "train", CONFIG, *options]
    starts = {"whole command": time.perf_counter()}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or []:
            if "Training pipeline" in line:
                starts["training loop"] = time.perf_counter()
    end = time.perf_counter()
    if process.returncode:
        sys.exit(process.returncode)
    for name, start in starts.items():
        print(f"{name}: {pieces:,} wordpieces, {pieces / (end - start):,.0f} a second")


if __name__ == "__main__":
    main()
