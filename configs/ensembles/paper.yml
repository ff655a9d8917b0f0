# The five ensembles in Table 2 of Sánchez-Vega and López-Monroy (2021), on BETO.
# The paper gives no epochs, batch size or learning rate; these are usual ones for BERT-base.
config: configs/textcat.cfg
epochs: 3
overrides:
  paths.encoder: dccuchile/bert-base-spanish-wwm-cased
  components.detox_aux_textcat.model.pooling: first
  components.detox_aux_textcat.model.freeze_embeddings: false
  components.detox_aux_textcat.model.transformer_config.attention_probs_dropout_prob: 0.1
  training.batcher: {"@batchers": spacy.batch_by_sequence.v1, size: 16}
  training.optimizer.learn_rate.initial_rate: 0.00002
ensembles:
  baseline:
    - {builder: detox.NoSentence.v1, seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
  question:
    - {builder: detox.QuestionSentence.v1, seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
  neighbours:
    - {builder: detox.NeighbourSentence.v1, k: [1, 2, 3], positive: [true, false], seeds: [0, 1, 2]}
  chi-square-9:
    - {builder: detox.ChiSquareSentence.v1, n: [400, 600, 800], seeds: [0, 1, 2]}
  chi-square-15:
    - {builder: detox.ChiSquareSentence.v1, n: [200, 400, 600, 800, 1000], seeds: [0, 1, 2]}
