"""A loss, an auxiliary sentence and a component, which spaCy finds through entry points."""
