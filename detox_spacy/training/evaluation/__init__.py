"""Scoring a pipeline on held-out posts, and reporting the result."""
