# The paper's Tables 1 and 3 with one encoder. Each tagger lists how it differs from the recipe.
taggers:
  cross-entropy:
    components.detox_tagger.loss: {"@losses": detox.CrossEntropyLoss.v1}
  dice:
self_training: {teacher: cross-entropy, rounds: 4, round_size: 10000}
ensemble: [cross-entropy, dice, round-4]
