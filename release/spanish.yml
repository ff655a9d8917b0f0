# The corpus and the package of detox_spans_es. english.yml explains the settings.
language: es
package:
  folder: spanish/detox_spans_es
  description: Finds the toxic words in a Spanish post.
  max_bytes: 40000000
written: [release/model_written/english, release/model_written/spanish]
# `trim` saves this encoder with only so many of its pieces, or with those of a pipeline.
# Give a number, such as 30000, where the config's start_from is null.
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
vocabulary: detox_spans_es
slurs: release/slurs/es.txt
