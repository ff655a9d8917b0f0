# The corpus and the package of detox_spans_es. english.yml explains the settings.
language: es
package:
  folder: spanish/detox_spans_es
  description: Finds the toxic words in a Spanish post.
  max_bytes: 40000000
written: [release/model_written/english, release/model_written/spanish]
# `trim` saves this encoder with only so many of its pieces, and of its first layers.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
vocabulary: 32000
layers: 6
slurs: release/slurs/es.txt
fitting:
  max_missed: 0.05
  max_drift: 0.02
  # The dev posts are heated talk-page comments. At 0.06, too much hate would pass.
  false_alarms: 0.14
  min_threshold: 0.2
