"""The `detox-spans` command. Its modules import spaCy only when a command runs."""
