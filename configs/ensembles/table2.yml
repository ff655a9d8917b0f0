# The paper's Table 2 at a size that two CPU cores allow. Every member has a seed of its own.
config: configs/textcat.cfg
epochs: 3
ensembles:
  ensemble:
    - {builder: detox.NoSentence.v1, seeds: [0, 1]}
    - {builder: detox.QuestionSentence.v1, seeds: 2}
    - {builder: detox.NeighbourSentence.v1, k: 1, positive: true, seeds: 3}
    - {builder: detox.NeighbourSentence.v1, k: 1, positive: false, seeds: 4}
    - {builder: detox.ChiSquareSentence.v1, n: 200, seeds: 5}
    - {builder: detox.ChiSquareSentence.v1, n: 400, seeds: 6}
    - {builder: detox.ChiSquareSentence.v1, n: 800, seeds: 7}
