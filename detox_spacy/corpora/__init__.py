"""Fetching, reading and splitting labelled posts."""
