"""The classifier with auxiliary sentences, and the stacker that combines classifiers."""
