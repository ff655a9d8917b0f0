# The recipe of detox_spans. README.md describes its steps.
language: en
package:
  folder: detox_spans
  description: Finds the toxic words in an English post.
  max_bytes: 30000000
# Folders of model-written posts. The last is in the pipeline's language.
written: [release/model_written/english]
# Fills in the labels that a source's raters did not give.
baseline: unitary/toxic-bert
# How often an epoch draws a source's posts and their variants, if not once.
copies:
  toxic spans: 2
  model-written english: 2
  dynahate: 1.5
  hatemoji: 2
  wikipedia: 0.4
  other languages: 0.3
  community: 5
# How many changed copies of each kind to add.
variants:
  disguise: 30000
  markup: 5000
  sentence: 110000
  fragment: 70000
  identity: 110000
  rude word: 70000
  splice: 60000
  emoji: 20000
teacher:
  encoder: FacebookAI/roberta-large
  steps: 1800
  batch_pieces: 10000
  learn_rate: 0.000025
# In the student's targets, the weight of a post's own label against the teacher's score.
label_weight: 0.4
reader:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  steps: 6000
  batch_pieces: 32000
  learn_rate: 0.0003
  joined: 0.2
screen:
  steps: 4000
  batch_pieces: 48000
  learn_rate: 0.003
  joined: 0.2
# The share of clean dev posts that are flagged at the default threshold.
false_alarms: 0.04
