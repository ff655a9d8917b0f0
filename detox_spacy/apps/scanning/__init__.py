"""Scanning files of posts: reading, analysing, writing, and the review page."""
