"""The corpora of the shipped pipelines. It uses the library, and is in no wheel."""
