# The paper's tagger at full size. The paper gives no number of epochs.
config: configs/paper.cfg
epochs: 3
