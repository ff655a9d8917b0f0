"""Learning a community's norms from yes-or-no labels, on the base install."""
