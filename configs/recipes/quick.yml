# Half of MiniLM's layers, for experiments of many runs. Dice loss needs a few hundred steps to
# leave its start, so a small sample needs small batches.
config: configs/paper.cfg
epochs: 1
overrides:
  paths.encoder: sentence-transformers/all-MiniLM-L6-v2
  components.detox_tagger.model.freeze_embeddings: true
  components.detox_tagger.model.transformer_config:
    {num_hidden_layers: 3, attention_probs_dropout_prob: 0.0, hidden_dropout_prob: 0.0}
  training.batcher: {"@batchers": spacy.batch_by_padded.v1, size: 400, buffer: 128, discard_oversize: false}
  training.optimizer.learn_rate.initial_rate: 0.0002
  training.optimizer.learn_rate.warmup_steps: 20
