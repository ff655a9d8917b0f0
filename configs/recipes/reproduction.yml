# The paper's tagger at full size, scored on dev twice an epoch.
config: configs/paper.cfg
epochs: 3
evaluations: 6
