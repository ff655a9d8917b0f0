# The corpus and the package of detox_spans. configs/english.cfg trains on that corpus.
language: en
package:
  folder: detox_spans
  description: Finds the toxic words in an English post.
  max_bytes: 30000000
# Folders of model-written posts. The last is in the pipeline's language.
written: [release/model_written/english]
# Ready-made teachers fill in the labels that raters did not give. Lengths count characters.
filling:
  # It scores the open posts, and marks the words of toxic ones.
  pipeline: detox_spans
  max_length: 170
  max_marked_length: 60
  # How many of a source's open posts are used, if not all.
  max_posts:
    goemotions: 16000
    cad: 7000
    gab: 5000
    edos: 3500
    measuring_hate: 2500
    paradetox: 3500
  # It costs twelve times as much, so it reads only the posts that the pipeline scores above this.
  baseline: unitary/toxic-bert
  baseline_above: 0.2
# How many new texts of each kind to cut from the posts, for those teachers to label.
cuts:
  fragment: 16000
  sentence: 5000
  rude word: 2000
# The weight of a clean post that the installed pipeline's screen is sure of, against one in doubt.
easy_share: 0.3
