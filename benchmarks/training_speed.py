"""Wordpieces a second through `spacy train`, over a run's steps from the 10th to the 40th.

Give it a config and any overrides, once that config's corpora exist, on an idle machine.
"""

import sys
import time
from typing import Any

from spacy.cli._util import parse_config_overrides
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

_FIRST, _LAST = 10, 40

overrides = {
    "training.optimizer.learn_rate.total_steps": _LAST,
    "training.eval_frequency": 2 * _LAST,
    "corpora.dev.limit": 1,
}
nlp = init_nlp(load_config(sys.argv[1], overrides | parse_config_overrides(sys.argv[2:])))
tagger: Any = nlp.get_pipe("detox_tagger")
get_loss = tagger.get_loss
steps: list[tuple[float, int]] = []


def counting(examples: Any, scores: Any) -> Any:
    steps.append((time.perf_counter(), len(scores.logits)))
    return get_loss(examples, scores)


tagger.get_loss = counting
train(nlp)
times, pieces = zip(*steps[_FIRST:], strict=True)
print(f"{sum(pieces[1:]) / (times[-1] - times[0]):,.0f} wordpieces a second")
