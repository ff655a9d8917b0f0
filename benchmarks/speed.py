"""Speed, latency, load time, peak memory and post AUC, beside two other ways to score posts.

Run it on an idle Linux machine after `spacy project run fetch-release`, with alt-profanity-check
installed. Each system runs in a process of its own.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

Score = Callable[[list[str]], list[float]]


def load_detox_spans() -> Score:
    import spacy

    nlp = spacy.load("detox_spans")
    return lambda texts: [doc.cats["toxic"] for doc in nlp.pipe(texts)]


def load_bert_base() -> Score:
    """The paper's encoder in fp32, in length-sorted batches. It is untrained, so it has no AUC."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-cased")
    model = AutoModel.from_pretrained("google-bert/bert-base-cased").eval()

    @torch.inference_mode()
    def score(texts: list[str]) -> list[float]:
        ordered = sorted(texts, key=len)
        for i in range(0, len(ordered), 4):
            model(
                **tokenizer(ordered[i : i + 4], padding=True, truncation=True, return_tensors="pt")
            )
        return []

    return score


def load_profanity_check() -> Score:
    from profanity_check import predict_prob

    return lambda texts: predict_prob(texts).tolist()


SYSTEMS = {
    "detox_spans": load_detox_spans,
    "BERT-base": load_bert_base,
    "alt-profanity-check": load_profanity_check,
}


def seconds(score: Score, texts: list[str]) -> float:
    start = time.perf_counter()
    score(texts)
    return time.perf_counter() - start


def measure(system: str, posts: list[str], labelled: list[str]) -> dict[str, object]:
    start = time.perf_counter()
    score = SYSTEMS[system]()
    gives_scores = bool(score(["You are an idiot."]))
    loading = time.perf_counter() - start
    rate = len(posts) / seconds(score, posts)
    latency = statistics.quantiles((1000 * seconds(score, [post]) for post in posts[:200]), n=100)
    return {
        "posts a second": f"{rate:,.0f}" if rate > 100 else f"{rate:.1f}",
        "p50 ms": f"{latency[49]:.1f}",
        "p99 ms": f"{latency[98]:.1f}",
        "load s": f"{loading:.1f}",
        "peak MB": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:,.0f}",
        "scores": score(labelled) if gives_scores else None,
    }


def compare(assets: Path, base_python: str) -> None:
    import numpy as np
    from traffic import mostly_clean

    from detox_spacy.metrics import auc
    from detox_spacy.tables.reading import read_table

    surge = list(read_table(assets / "surge" / "toxicity_en.csv", ["text", "is_toxic"]))
    texts = json.dumps([mostly_clean(assets), [row.text("text") for row in surge]])
    for system in SYSTEMS:
        python = base_python if system == "detox_spans" else sys.executable
        # Through a shell, as Linux starts a child's peak memory at its parent's.
        command = ["sh", "-c", '"$@"; exit $?', "sh", python, __file__, "--system", system]
        figures = json.loads(subprocess.check_output(command, input=texts, text=True))
        if scores := figures.pop("scores"):
            gold = np.array([row.text("is_toxic") == "Toxic" for row in surge])
            figures["Surge AUC"] = f"{auc(gold, np.array(scores)):.3f}"
        print(f"{system}: " + ", ".join(f"{name} {value}" for name, value in figures.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument(
        "--base-python",
        default=".venv-base/bin/python",
        help="a Python without PyTorch, which spaCy would import; `make example` makes one",
    )
    parser.add_argument("--system", choices=SYSTEMS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.system:
        print(json.dumps(measure(options.system, *json.load(sys.stdin))))
    else:
        compare(options.assets, options.base_python)
