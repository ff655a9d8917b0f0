# The paper's tagger at a size for two cores.
config: configs/paper.cfg
epochs: 1
overrides:
  paths.encoder: sentence-transformers/all-MiniLM-L6-v2
  components.detox_tagger.model.freeze_embeddings: true
  components.detox_tagger.model.transformer_config: {attention_probs_dropout_prob: 0.0}
  training.batcher: {"@batchers": spacy.batch_by_padded.v1, size: 900, buffer: 256, discard_oversize: false}
  training.optimizer.learn_rate.initial_rate: 0.00015
  training.optimizer.learn_rate.warmup_steps: 20
