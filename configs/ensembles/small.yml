# The ensemble of the `all` workflow. A list of values makes one member for each.
config: configs/textcat.cfg
epochs: 4
ensembles:
  ensemble:
    - {builder: detox.NoSentence.v1}
    - {builder: detox.NeighbourSentence.v1, k: 1, positive: true}
    - {builder: detox.ChiSquareSentence.v1, n: 400}
