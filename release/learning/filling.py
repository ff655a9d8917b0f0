"""Fills in the labels that a source's raters did not give, with a Detoxify model's scores."""

from dataclasses import replace

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from detox_spacy.arrays import Floats
from detox_spacy.labels import IDENTITY_ATTACK, SEVERE_TOXIC, THREAT, TOXIC

from ..corpora.graded import POST_LABELS
from ..corpora.public import JIGSAW_COLUMNS
from ..corpora.sources import FOREIGN
from ..corpora.table import Runs, Table
from .loop import mixed_precision
from .pieces import Pieces

# Detoxify misses most threats and attacks on identities that have no rude word.
_TRUSTED = ("insult", "profanity", SEVERE_TOXIC)
# Below this, a post has no type and no toxic word.
_PLAINLY_CLEAN = 0.1
_BATCH_PIECES = 32_768


@torch.no_grad()
def score(name: str, table: Table, device: torch.device) -> dict[str, Floats]:
    model = AutoModelForSequenceClassification.from_pretrained(name).to(device).eval()
    pieces = Pieces(table, AutoTokenizer.from_pretrained(name), device)
    scores = torch.zeros(len(table.texts), model.config.num_labels, device=device)
    for batch in pieces.in_order(_BATCH_PIECES):
        with mixed_precision(device):
            logits = model(batch.input_ids, batch.attention_mask).logits
        scores[batch.posts] = logits.float().sigmoid()
    columns = scores.cpu().numpy().T
    return {label: columns[model.config.label2id[own]] for label, own in JIGSAW_COLUMNS.items()}


def fill(table: Table, scores: dict[str, Floats]) -> Table:
    """A label that people gave always stays."""
    cats = table.cats.copy()
    columns = dict(zip(POST_LABELS, cats.T, strict=True))
    # Where raters saw no attack or threat and the model does, it has misread the post.
    trust = np.prod([1 - scores[k] * (columns[k] == 0) for k in (IDENTITY_ATTACK, THREAT)], axis=0)
    # Its own `toxic` is as high for swearing as for abuse, and its types tell the two apart.
    aimed = np.max([scores[label] for label in ("insult", IDENTITY_ATTACK, THREAT)], axis=0)
    guesses = {TOXIC: trust * (scores[TOXIC] + aimed) / 2, **{k: scores[k] for k in _TRUSTED}}
    is_english = np.array([source not in FOREIGN for source in table.sources])
    for label, guess in guesses.items():
        np.copyto(columns[label], guess, where=is_english & np.isnan(columns[label]))
    is_clean = columns[TOXIC] < _PLAINLY_CLEAN
    cats[is_clean] = np.nan_to_num(cats[is_clean])
    values = table.marks.values.copy()
    in_clean = is_clean[np.searchsorted(table.bounds, table.marks.ends) - 1]
    values[in_clean, :2] = np.nan_to_num(values[in_clean, :2])
    return replace(table, cats=cats, marks=Runs(table.marks.ends, values))
