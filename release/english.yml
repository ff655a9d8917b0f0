# The recipe of detox_spans. README.md describes its steps.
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
    measuring hate: 2500
    paradetox: 3500
  # It costs twelve times as much, so it reads only the posts that the pipeline scores above this.
  baseline: unitary/toxic-bert
  baseline_above: 0.2
# How often an epoch draws a source's posts and their variants, if not once.
copies:
  toxic spans: 2
  civil comments: 1.6
  model-written rare kinds: 3
  # The everyday ones showed no gain on real communities: README.md has the ablation.
  model-written english: 0
  hatemoji: 2.2
  convabuse: 2
  rude words: 1.5
  goemotions: 2
  jigsaw: 0.9
  sbic: 0.6
  paradetox: 0.6
  edos: 0.5
  measuring hate: 0.35
  wikipedia: 0.3
  news pool: 0.15
  other languages: 0.15
  community: 5
# A post with four times so many pieces is drawn half as often.
long_post: 24
# How often the reader draws a clean post that the screen is sure of, against one in doubt.
easy_share: 0.3
# How many changed copies of each kind to add.
variants:
  disguise: 7000
  markup: 1500
  emoji: 3500
  identity: 5000
  fragment: 16000
  sentence: 5000
  rude word: 2000
  mention: 7000
  jargon: 7000
  lone jargon: 5000
# With a GPU, name a large encoder here or in --vars.teacher, and it labels every post anew.
teacher:
  steps: 1800
  batch_pieces: 10000
  learn_rate: 0.000025
  dropout: 0.1
# In the student's targets, the weight of a post's own label against that teacher's score.
label_weight: 0.4
screen:
  steps: 1900
  batches: 4
  batch_pieces: 1500
  learn_rate: 0.004
  joined: 0.2
reader:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  steps: 4200
  batches: 4
  batch_pieces: 768
  learn_rate: 0.00014
  joined: 0.1
  # How far the tuned weights go back towards the pretrained ones, which helps in unseen communities.
  pull_back: 0.25
# The share of clean dev posts that are flagged at the default threshold.
false_alarms: 0.04
