"""The HTTP service. It needs the serve extra."""
