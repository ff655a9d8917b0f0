"""Scanning files of posts: locally or on Ray, and the rows that come out."""
