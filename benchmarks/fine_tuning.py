"""What `own` gains and forgets when it fine-tunes the shipped pipeline on 200 code reviews.

Run it in the project folder, after `spacy project run fetch-release`, on an idle machine.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from itertools import compress
from pathlib import Path
from statistics import fmean

import spacy
import srsly
from communities import read_code_review, read_reddit, sample
from spacy.language import Language

from detox_spacy.spans.scorer import score_post
from detox_spacy.tables.reading import read_table

ASSETS, TABLE = Path("assets"), Path("corpus/code_reviews.jsonl")
N_POSTS, N_HELD_OUT = 200, 500


def flags(nlp: Language, texts: list[str]) -> list[bool]:
    return [doc.cats["toxic"] >= 0.5 for doc in nlp.pipe(texts)]


def span_f1(nlp: Language, posts: list[tuple[str, set[int]]]) -> float:
    pairs = ((set(doc._.toxic_offsets), gold) for doc, gold in nlp.pipe(posts, as_tuples=True))
    return fmean(score_post(common=len(p & g), predicted=len(p), gold=len(g)).f for p, g in pairs)


def main(n_clean: int, seed: int) -> None:
    rows = read_table(ASSETS / "toxispanse" / "CR_full_span_dataset.csv", ["text", "spans"])
    spans = {row.text("text"): set(json.loads(row.text("spans"))) for row in rows}
    toxic = [(text, own) for text, own in spans.items() if own and max(own) < len(text)]
    random.Random(seed).shuffle(toxic)
    reviews = [post.text for post in sample(read_code_review(ASSETS), 0, N_HELD_OUT + n_clean)]
    table = toxic[N_HELD_OUT:][: N_POSTS - n_clean] + [(t, set()) for t in reviews[N_HELD_OUT:]]
    TABLE.parent.mkdir(exist_ok=True)
    srsly.write_jsonl(TABLE, ({"text": text, "spans": sorted(own)} for text, own in table))

    start, variables = (
        time.perf_counter(),
        [f"--vars.table={TABLE}", "--vars.start_from=detox_spans"],
    )
    subprocess.run(
        [sys.executable, "-m", "spacy", "project", "run", "own", ".", *variables], check=True
    )
    print(f"The workflow took {time.perf_counter() - start:.0f} s")

    cases = read_table(ASSETS / "hatecheck" / "test_suite_cases.csv", ["test_case", "label_gold"])
    hate = [row.text("test_case") for row in cases if row.text("label_gold") == "hateful"]
    flagged = {
        "hate that was flagged": list(compress(hate, flags(spacy.load("detox_spans"), hate))),
        "clean code reviews": reviews[:N_HELD_OUT],
        "clean Reddit comments": [post.text for post in sample(read_reddit(ASSETS), 0, N_HELD_OUT)],
    }
    for name in ("detox_spans", "training/exported"):
        nlp = spacy.load(name)
        shares = ", ".join(f"{fmean(flags(nlp, own)):.1%} of {k}" for k, own in flagged.items())
        print(f"{name}: span F1 {span_f1(nlp, toxic[:N_HELD_OUT]):.3f}; flags {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clean", type=int, default=0, help="how many of the 200 are clean")
    parser.add_argument("--seed", type=int, default=0)
    main(*vars(parser.parse_args()).values())
