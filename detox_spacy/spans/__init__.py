"""The tagger, the span mapper, and the functions that configure them."""
