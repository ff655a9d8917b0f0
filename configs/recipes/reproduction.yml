# The paper's tagger at full size, for two cores. Posts of like length share a batch, about 15 to
# a step, which saves a fifth of the time.
config: configs/paper.cfg
epochs: 2
evaluations: 4
overrides:
  training.batcher: {"@batchers": spacy.batch_by_padded.v1, size: 800, buffer: 256, discard_oversize: false}
