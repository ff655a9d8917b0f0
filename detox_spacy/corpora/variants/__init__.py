"""Changed copies of training posts, which keep their labels."""
