# The six members of the paper's ensemble, from its Tables 7 and 8. Each lists how it differs from
# configs/paper.cfg.
taggers:
  bert-cross-entropy:
    components.detox_tagger.loss: {"@losses": detox.CrossEntropyLoss.v1}
  bert:
  electra-small: &electra
    paths.encoder: google/electra-small-discriminator
    components.detox_tagger.model.cleaner.lower_case: true
    training.optimizer.learn_rate.initial_rate: 0.00003
  electra-base:
    <<: *electra
    paths.encoder: google/electra-base-discriminator
  distilbert:
    paths.encoder: distilbert/distilbert-base-uncased
    components.detox_tagger.model.cleaner.lower_case: true
  xlnet:
    paths.encoder: xlnet/xlnet-base-cased
    components.detox_tagger.model.window: 400
    components.detox_tagger.loss.alpha: 0.4
    training.optimizer.learn_rate.initial_rate: 0.00003
self_training: {teacher: bert-cross-entropy, rounds: 4, round_size: 10000}
ensemble: [bert, electra-small, electra-base, distilbert, xlnet, round-4]
