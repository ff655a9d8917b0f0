"""Plans of classifiers: training their members, comparing them and assembling ensembles."""
