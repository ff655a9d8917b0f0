# The corpus and the package of detox_spans_es. english.yml explains the settings.
language: es
package:
  folder: spanish/detox_spans_es
  description: Finds the toxic words in a Spanish post.
  max_bytes: 40000000
written: [release/model_written/english, release/model_written/spanish]
# `trim` saves this encoder with only so many of its pieces.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
vocabulary: 30000
filling:
  pipeline: detox_spans
  max_length: 170
  max_marked_length: 60
  max_posts:
    goemotions: 16000
    cad: 7000
    gab: 5000
    edos: 3500
    measuring_hate: 2500
    paradetox: 3500
  baseline: unitary/toxic-bert
  baseline_above: 0.2
easy_share: 0.4
