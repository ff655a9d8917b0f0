"""What counts as toxic: thresholds, word lists and the verdict."""
