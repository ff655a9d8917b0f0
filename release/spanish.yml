# The recipe of detox_spans_es. english.yml explains the settings.
language: es
package:
  folder: spanish/detox_spans_es
  description: Finds the toxic words in a Spanish post.
  max_bytes: 40000000
written: [release/model_written/english, release/model_written/spanish]
# Both encoders keep only so many of their pieces.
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
    measuring hate: 2500
    paradetox: 3500
  baseline: unitary/toxic-bert
  baseline_above: 0.2
copies:
  model-written spanish: 3
  spanish wikipedia: 2
  other languages: 0.3
  wikipedia: 0.1
  jigsaw: 0.3
  civil comments: 0.5
  news pool: 0.3
  goemotions: 0.3
  cad: 0.4
  gab: 0.4
  edos: 0.5
  measuring hate: 0.6
  paradetox: 0.5
  spanish community: 5
long_post: 32
easy_share: 0.25
variants:
  translation: 110000
  disguise: 15000
  markup: 2000
  plain typing: 15000
  sentence: 15000
  fragment: 40000
  identity: 15000
  rude word: 35000
  splice: 50000
  emoji: 6000
teacher:
  encoder: FacebookAI/xlm-roberta-large
  steps: 1200
  batch_pieces: 10000
  learn_rate: 0.000025
  dropout: 0.1
  freeze_embeddings: true
label_weight: 0.4
reader:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  steps: 2600
  batch_pieces: 32000
  learn_rate: 0.0002
  joined: 0.2
  freeze_embeddings: true
screen:
  steps: 3000
  batch_pieces: 48000
  learn_rate: 0.003
  joined: 0.2
false_alarms: 0.04
