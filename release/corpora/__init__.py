"""The corpus of the shipped pipeline: many sources, graded labels and augmentation."""
