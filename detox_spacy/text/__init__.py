"""Tokenizers, and cleaning with a map back to the original characters."""
