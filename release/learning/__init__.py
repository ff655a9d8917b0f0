"""Training on whole tables of wordpieces at once, in plain PyTorch."""
