# The corpus and the package of detox_spans. configs/english.cfg trains on that corpus.
language: en
package:
  folder: detox_spans
  description: Finds the toxic words in an English post.
  max_bytes: 30000000
# Folders of model-written posts. The last is in the pipeline's language.
written: [release/model_written/english]
# Words that always flag their post.
slurs: release/slurs/en.txt
# Options of `export` and `tune`, which docs/training.md explains.
fitting:
  max_missed: 0.05
  max_drift: 0.02
  false_alarms: 0.06
  min_threshold: 0.2
