"""Changed copies of training posts."""
