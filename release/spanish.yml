# The recipe of detox_spans_es. english.yml explains the settings.
language: es
package:
  folder: spanish/detox_spans_es
  description: Finds the toxic words in a Spanish post.
  max_bytes: 40000000
written: [release/model_written/english, release/model_written/spanish]
# The reader, and a teacher if one is named, keep only so many of their pieces.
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
  model-written spanish: 1.6
  model-written spanish identities: 1.6
  spanish wikipedia: 2.5
  spanish community: 5
  other languages: 0.15
  toxic spans: 0.5
  civil comments: 0.4
  model-written english: 0.15
  model-written rare kinds: 0.5
  dynahate: 0.35
  hatemoji: 0.4
  convabuse: 0.3
  rude words: 0.3
  goemotions: 0.4
  jigsaw: 0.2
  tweets: 0.2
  cad: 0.25
  gab: 0.25
  sbic: 0.15
  paradetox: 0.15
  edos: 0.15
  measuring hate: 0.15
  identity templates: 0.2
  wikipedia: 0.05
  news pool: 0.05
long_post: 24
easy_share: 0.4
# The ready-made teachers read no Spanish, so these are the kinds that keep a post's labels.
variants:
  translation: 50000
  disguise: 2500
  markup: 500
  plain typing: 4000
  identity: 2500
  emoji: 1500
  mention: 2500
  jargon: 1500
  lone jargon: 1000
teacher:
  steps: 1200
  batch_pieces: 10000
  learn_rate: 0.000025
  dropout: 0.1
  freeze_embeddings: true
label_weight: 0.4
screen:
  steps: 1000
  batches: 4
  batch_pieces: 1500
  learn_rate: 0.004
  joined: 0.2
reader:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  steps: 1400
  batches: 4
  batch_pieces: 768
  learn_rate: 0.0001
  joined: 0.1
  freeze_embeddings: true
false_alarms: 0.04
