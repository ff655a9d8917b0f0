"""What encoders/plain_words.py saves, against the tokenizers library alone."""

import time
from pathlib import Path
from typing import Any

import spacy
from traffic import mostly_clean

from detox_spacy.spans.pieces import get_wordpieces

nlp: Any = spacy.load("detox_spans", config={"components.detox_tagger.model.effort": "fast"})
posts, wordpieces = mostly_clean(Path("assets")), get_wordpieces(nlp.pipeline[0][1].model)
for splitter in [wordpieces._plain, None] * 4:
    wordpieces._plain, start = splitter, time.perf_counter()
    list(nlp.pipe(posts))
    rate = len(posts) / (time.perf_counter() - start)
    print(f"{'With' if splitter else 'Without'} it: {rate:,.0f} posts a second")
