"""A copy of the project that trains offline, on the sample posts."""
