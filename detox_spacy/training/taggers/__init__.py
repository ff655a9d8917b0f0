"""Plans of taggers: training, self-training, ensembles and the comparisons between them."""
