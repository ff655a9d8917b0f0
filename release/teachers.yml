# The models that label English posts, for both pipelines. Lengths count characters.

# A regression learns from these, whose raters judged toxicity as a whole. Cuts come from them too.
regression_sources:
  - toxic_spans
  - news_pool
  - civil_comments
  - jigsaw
  - jigsaw_sentences
  - wikipedia
  - web_sentences
  - toxichat
  - github
  - tweets
  - convabuse
  - paradetox
  - identity_templates
# Detoxify reads the open posts.
detoxify: unitary/toxic-bert
max_length: 200
# How many of a source's posts are used, if not all.
max_posts:
  goemotions: 22000
  cad: 10000
  gab: 8000
  edos: 6000
  measuring_hate: 7000
  hatexplain: 7000
  paradetox: 14000
# A post's chance of giving each kind of new text, for the teachers to label.
cuts:
  sentence: 0.2
  fragment: 0.1
# A RoBERTa tagger's scores for toxic news comments.
saved_spans: scores/spans/roberta-soft.xz
# It marks the words of other short toxic posts.
pipeline: detox_spans
max_marked_length: 80
